"""A rule network's rules as IF–THEN lines. They describe the data; no score depends on them."""

import math
from typing import Any

import numpy as np

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.rules.coarsening import coarsened
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fit_all
from roughdx.evaluation.outcome import outcome_of
from roughdx.models.nested import Nested
from roughdx.privacy import FEWEST_PATIENTS, count_bounds, is_few
from roughdx.provenance.facts import Column, Table

SHOWN = 20
RULES = {
    "model": MODEL,
    "condition": Column(
        "If", "text", "The conditions of a rule induced by LEM2 from all cases, rounded."
    ),
    "outcome": Column("Then", "name"),
    "support": Column(
        "Support", "count", "Cases that meet the conditions, rounded down to a multiple of five."
    ),
    "confidence": Column(
        "Confidence",
        "percent",
        "At least this share of them are {outcome}. The cases that are were rounded down to a "
        "multiple of five, and the others up.",
    ),
}
COUNTS = {
    "model": MODEL,
    "induced": Column("Rules induced", "count"),
    "kept": Column("Rules kept", "count", "{kept} of {induced} rules are left after pruning."),
    "shown": Column(
        "Rules shown", "count", "The best supported, each by {least} patients or more."
    ),
    "least": Column("Least support shown", "count", "A rarer rule could describe a patient."),
}


def rule_tables(
    study: str, model: str, cases: Cases, estimator: Any, names: LevelNames
) -> list[Table]:
    """List the best supported rules of a rule network fitted on all cases.

    They are induced from a rounded table, since exact cuts could reveal a column's extremes.
    """
    cases, grids = coarsened(cases)
    fitted = fit_all(estimator, cases)
    picked = fitted.picked_ if isinstance(fitted, Nested) else fitted
    network, preparer = picked.classifier_, picked.preparer_
    inputs = preparer.transform(cases.X)
    inputs = network.robust_.filled(inputs) if network.members_ else inputs

    outcome = outcome_of(cases)
    known, weights = outcome.known, outcome.weights

    def worded(input: int, low: float, high: float) -> str:
        column = preparer.columns_[input]
        name, grid = cases.features[column], grids[column]
        if grid is None:
            level = names.cells(name, preparer.levels_[input])["level"]
            return f"{name} is {'' if high >= 1 else 'not '}{level}"
        # The round number below a cut parts the cases just as the cut does.
        above, below = (f"{grid[grid <= end].max(initial=-np.inf):.12g}" for end in (low, high))
        if math.isinf(high):
            return f"{name} > {above}"
        return ("" if math.isinf(low) else f"{above} < ") + f"{name} ≤ {below}"

    def bounded(rule: dict[str, Any]) -> dict[str, Any] | None:
        """Return the rule with rounded support and confidence, or None if few patients meet it.

        Rules overlap each other and Table 1, so exact counts could be subtracted from one another.
        """
        met = np.ones(len(inputs), dtype=bool)
        for input, low, high in rule["conditions"]:
            met &= (inputs[:, input] > low) & (inputs[:, input] <= high)
        right = met & known & (cases.y == network.classes_[rule["label"]])
        if not right.any() or is_few(cases.groups[right]) or is_few(cases.groups[~met]):
            return None
        hits, misses = (
            count_bounds(_patients(weights, right))[0],
            count_bounds(_patients(weights, met & ~right))[1],
        )
        return rule | {"support": count_bounds(met.sum())[0], "confidence": hits / (hits + misses)}

    rules, counts = Table("rules", RULES), Table("rule_counts", COUNTS)
    common = filter(None, map(bounded, network.rules_))
    for place, rule in enumerate(sorted(common, key=lambda rule: -rule["support"])[:SHOWN], 1):
        condition = " AND ".join(worded(*part) for part in rule["conditions"]) or "always"
        label = cases.classes[network.classes_[rule["label"]]]
        cells = rule | {"model": model, "condition": condition, "outcome": label}
        rules.add(f"{study}.rules.{model}.{place}", cells, ["cases"])
    cells = {"model": model, "induced": network.n_induced_, "kept": len(network.rules_)}
    cells |= {"shown": len(rules.rows), "least": FEWEST_PATIENTS}
    counts.add(f"{study}.rules.{model}", cells, ["cases"])
    return [counts, rules]


def _patients(weights: np.ndarray, rows: np.ndarray) -> int:
    """How many cases these rows stand for, once any censored ones are allowed for."""
    return round(weights[rows].sum())
