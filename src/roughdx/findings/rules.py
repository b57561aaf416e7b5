"""A rule network's rules as IF–THEN lines. They describe the data; no score depends on them."""

import math
from typing import Any

from roughdx.evaluation.nested import Nested
from roughdx.findings.performance import MODEL
from roughdx.provenance.facts import Column, Table
from roughdx.tables.cases import Cases

# A rule that few cases match would describe those patients.
LEAST_SUPPORT = 5
SHOWN = 20
RULES = {
    "model": MODEL,
    "condition": Column("If", "text", "The conditions of a rule induced by LEM2 from all cases."),
    "outcome": Column("Then", "name"),
    "support": Column("Support", "count", "Cases that meet the conditions."),
    "confidence": Column(
        "Confidence", "percent", "The share of those {support} that are {outcome}."
    ),
}
COUNTS = {
    "model": MODEL,
    "induced": Column("Rules induced", "count"),
    "kept": Column("Rules kept", "count", "{kept} of {induced} rules are left after pruning."),
    "shown": Column("Rules shown", "count", "The best supported, each by {least} cases or more."),
    "least": Column("Least support shown", "count", "A rarer rule could describe a patient."),
}


def rule_tables(study: str, model: str, cases: Cases, fitted: Any) -> list[Table]:
    picked = fitted.picked_ if isinstance(fitted, Nested) else fitted
    network, preparer = picked.classifier_, picked.preparer_

    def worded(input: int, low: float, high: float) -> str:
        column, level = preparer.columns_[input], preparer.levels_[input]
        name = cases.features[column]
        if levels := cases.levels[column]:
            return f"{name} is {'' if high >= 1 else 'not '}{levels[int(level)]}"
        if math.isinf(high):
            return f"{name} > {low:.6g}"
        return ("" if math.isinf(low) else f"{low:.6g} < ") + f"{name} ≤ {high:.6g}"

    rules, counts = Table("rules", RULES), Table("rule_counts", COUNTS)
    common = (rule for rule in network.rules_ if rule["support"] >= LEAST_SUPPORT)
    for place, rule in enumerate(sorted(common, key=lambda rule: -rule["support"])[:SHOWN], 1):
        condition = " AND ".join(worded(*one) for one in rule["conditions"]) or "always"
        outcome = cases.classes[network.classes_[rule["label"]]]
        cells = rule | {"model": model, "condition": condition, "outcome": outcome}
        rules.add(f"{study}.rules.{model}.{place}", cells, ["cases"])
    cells = {"model": model, "induced": network.n_induced_, "kept": len(network.rules_)}
    cells |= {"shown": len(rules.rows), "least": LEAST_SUPPORT}
    counts.add(f"{study}.rules.{model}", cells, ["cases"])
    return [counts, rules]
