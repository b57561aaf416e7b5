"""The order of the principal components, and what each ranking achieves on held-out cases."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from roughdx.analyses.comparison.performance import (
    ACCURACY,
    FOLD_BOUNDS,
    MODEL,
    TEST,
    ends,
    with_ends,
)
from roughdx.analyses.ranking.protocol import CHOSEN
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import difference, holm, interval
from roughdx.evaluation.predicted_classes import accuracy_cells, accuracy_estimate
from roughdx.methods.numerics.linear import product
from roughdx.methods.ranking.components import merits, principal_axes
from roughdx.models.preparation import Preparer
from roughdx.provenance.facts import Column, Table

TITLES = {"variance": "Variance", "r2": "R²", "auc": "AUC", "fisher": "Fisher"}
SHOWN = 8
ABOUT = {"model": MODEL, "ranking": Column("Ranking", "name"), **ACCURACY}
RESULTS = (
    ABOUT
    | with_ends("accuracy", ACCURACY["accuracy"], FOLD_BOUNDS)
    | {
        "sd": Column(
            "SD between folds", "percent", "The standard deviation of the folds' accuracy."
        ),
        "size": Column("Components kept", "mean", "The mean over training folds."),
        "subset": Column(
            "Subset of the whole table", "text", "Components are numbered by variance."
        ),
    }
)
CURVE = ABOUT | {
    "size": Column("Components", "count"),
    "training": Column(
        "Training accuracy", "percent", "With {size} components; the mean over folds."
    ),
}
GAPS = {
    "model": MODEL,
    "gap": Column("Fisher's gain", "points", "Held-out accuracy by Fisher less that by variance."),
    "p": Column("Adjusted p", "p", f"{TEST}, with Holm's adjustment over the classifiers."),
}


def order_table(study: str, cases: Cases, rankings: list[str]) -> Table:
    inputs = Preparer(cases.categorical).fit_transform(cases.X, cases.y)
    scores = product(inputs, principal_axes(inputs).T)
    orders = {name: np.argsort(-merits(scores, cases.y, name), kind="stable") for name in rankings}
    about = "The component at rank {rank}. Components are numbered by variance."
    columns = {name: Column(TITLES[name], "count", about) for name in rankings}
    table = Table("ranking_order", {"rank": Column("Rank", "count"), **columns})
    for rank in range(min(SHOWN, scores.shape[1])):
        cells = {name: order[rank] + 1 for name, order in orders.items()}
        table.add(f"{study}.ranking.{rank + 1}", {"rank": rank + 1} | cells, ["cases"])
    return table


def procedure_tables(
    study: str, cases: Cases, calls: Mapping[str, pl.DataFrame], notes: Mapping[str, dict[str, Any]]
) -> list[Table]:
    results, curve = Table("ranking", RESULTS), Table("ranking_curve", CURVE)
    tests = {}
    for model, model_calls in calls.items():
        estimated, inputs = {}, [f"model/{model}"]
        for ranking, note in notes[model].items():
            prefix = f"{study}.ranking.{model}.{ranking}"
            about = {"model": model, "ranking": TITLES[ranking]}
            picked = {"ranking": ranking, "size": CHOSEN}
            estimate = estimated[ranking] = accuracy_estimate(model_calls.filter(**picked), cases)
            cells = accuracy_cells(model_calls.filter(**picked)) | ends(
                "accuracy", *interval(estimate)
            )
            cells |= {"sd": estimate.folds.std(ddof=1), "size": np.mean(note["sizes"])}
            cells["subset"] = " ".join(str(component + 1) for component in note["subset"])
            results.add(prefix, about | cells, inputs, calls=picked)
            # Folds can differ in how many components vary; only the sizes that all have count.
            for size, training in enumerate(zip(*note["training"], strict=False), 1):
                picked = {"ranking": ranking, "size": size}
                cells = {"size": size, "training": np.mean(training)}
                cells |= accuracy_cells(model_calls.filter(**picked))
                curve.add(f"{prefix}.{size}", about | cells, inputs, calls=picked)
        if estimated.keys() >= {"fisher", "variance"}:
            tests[model] = difference(estimated["fisher"], estimated["variance"])
    gaps, all_inputs = Table("ranking_gaps", GAPS), [f"model/{model}" for model in calls]
    for model, p in zip(tests, holm([test.p for test in tests.values()]), strict=True):
        cells = {"model": model, "gap": tests[model].value, "p": p}
        gaps.add(f"{study}.ranking.{model}", cells, all_inputs)
    return [results, curve, gaps]
