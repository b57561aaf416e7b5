"""The rough-set view of the whole table. It describes the data; no score depends on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.methods.limits import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.methods.rough.approximations import dependency
from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.genetic_reduct import Fitness, fittest_subset
from roughdx.methods.rough.reducts import all_reducts, core
from roughdx.models.preparation import impute
from roughdx.provenance.facts import Column, Table

FITNESSES = {
    "Length and coverage": replace(Fitness(), dependency=0, penalty=0),
    "Plus dependency": replace(Fitness(), penalty=0),
    "Plus dependency and penalty": Fitness(),
}
GAMMA = "The share of cases whose class these attributes settle beyond doubt"
WHOLE = {
    "size": Column(
        "Attributes in the reduct", "count", "The search's answer on all cases: {names}."
    ),
    "names": Column("Reduct", "name"),
    "dependency": Column("Dependency", "number", GAMMA + "; the same as for all attributes."),
    "tolerance": Column(
        "Tolerance", "plain", "The least entropy, in nats a case, that a cut had to remove."
    ),
    "core": Column("Attributes in the core", "count", "Attributes that every reduct needs."),
    "reducts": Column("Reducts", "count", "All reducts of the binned table, by exhaustive search."),
}
PICKS = {
    "values": Column("Values", "name"),
    "fitness": Column("Fitness", "name"),
    "names": Column("Attributes", "name"),
    "size": Column("Size", "count", "The fittest subset, before any repair: {names}."),
    "dependency": Column("Dependency", "number", GAMMA + "."),
    "bound": Column("Dependency of all attributes", "number", GAMMA + "."),
    "complete": Column("Keeps the positive region", "text", "Yes if {dependency} equals {bound}."),
}


def whole_reduct_tables(study: str, cases: Cases, selector: Any) -> list[Table]:
    known = outcome_of(cases).known
    X, y = impute(cases.X, cases.categorical)[known], cases.y[known]
    selector.fit(X, y, cases.groups[known])
    binned = discretise(X, selector.cuts_)
    small = X.shape[1] <= ALL_REDUCTS_MAX_ATTRIBUTES

    def named(attributes: tuple[int, ...]) -> dict[str, Any]:
        names = ", ".join(cases.features[column] for column in attributes)
        return {"size": len(attributes), "names": names or "none"}

    whole = Table("whole_reduct", WHOLE)
    if selector.search == "approximate":  # The rest is about exact reducts.
        cells = named(selector.reduct_) | {"tolerance": selector.tolerance_}
        whole.add(f"{study}.reduct.whole", cells, ["cases"])
        return [whole]
    whole.add(
        f"{study}.reduct.whole",
        named(selector.reduct_)
        | {"dependency": selector.dependency_, "core": len(core(binned, y))}
        | {"reducts": len(all_reducts(binned, y)) if small else None},
        ["cases"],
    )
    picks = Table("fitness_picks", PICKS)
    raw = discretise(X, cut_points(X, "none", 2))
    for values, codes in (("raw", raw), ("binned", binned)):
        bound = dependency(codes, y)
        for place, (name, fitness) in enumerate(FITNESSES.items(), 1):
            attributes = fittest_subset(
                codes,
                y,
                fitness,
                population=selector.population,
                generations=selector.generations,
                rng=np.random.default_rng(selector.random_state),
            ).attributes
            reached = dependency(codes, y, attributes)
            picks.add(
                f"{study}.reduct.{values}.{place}",
                {"values": values, "fitness": name, "dependency": reached, "bound": bound}
                | {"complete": "yes" if reached == bound else "no", **named(attributes)},
                ["cases"],
            )
    return [whole, picks]
