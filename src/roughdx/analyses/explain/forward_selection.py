"""How good a model is with one attribute, two, and so on, chosen inside each training fold."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from roughdx.analyses.comparison.performance import (
    FOLD_BOUNDS,
    count_columns,
    ends,
    metric_column,
    with_ends,
)
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import interval
from roughdx.evaluation.designs import PRIMARIES
from roughdx.evaluation.estimates import estimates, merit
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import Outcome, outcome_of
from roughdx.evaluation.predictions import Predictions, round_probabilities
from roughdx.evaluation.splits import Split, whole
from roughdx.methods.additive import Terms, chances, forward, search_rows
from roughdx.methods.numerics.platt import memberships
from roughdx.models.preparation import Preparer
from roughdx.models.training_rows import to_effective_size
from roughdx.provenance.facts import Column, Table

SIZES, MOST_FOR_FULL_MODEL, SHARE_OF_GAIN = (*range(11), 12, 15, 20, 30), 60, 0.95
ENOUGH = {
    "size": Column(
        "Attributes that are enough",
        "count",
        "The fewest that have {kept} of the best size's gain in {score} over no attribute. It is "
        "read from the held-out curve, so its own score is a little flattered.",
    ),
    "kept": Column("Share of the gain", "percent0"),
    "score": Column("Score", "name"),
}


def _forward_path(cases: Cases, split: Split) -> Iterator[tuple[list[int], np.ndarray]]:
    """Yield the chosen attributes and the test rows' probabilities, at each subset size."""
    outcome, width = outcome_of(cases, split.train), len(cases.features)
    searched = np.flatnonzero(outcome.known)[search_rows(outcome.y[outcome.known])]
    rows, weights = split.train[searched], to_effective_size(outcome.weights[searched])
    coder = Preparer(cases.categorical, form="codes").fit(cases.X[rows], cases.y[rows])
    terms = Terms.learn(inputs := coder.transform(cases.X[rows]))
    test_terms = terms(coder.transform(cases.X[split.test]))
    sizes = [size for size in SIZES if size < width]
    if width <= MOST_FOR_FULL_MODEL:
        sizes.append(width)
    members = memberships(cases.y[rows], len(cases.classes)).astype(float)
    attribute_of_term = coder.columns_[terms.columns]
    for chosen, fits in forward(terms(inputs), attribute_of_term, members, sizes, weights):
        per_class = np.array(
            [chances(test_terms[:, np.isin(attribute_of_term, chosen)], fit) for fit in fits]
        ).T
        yield (
            chosen,
            np.c_[1 - per_class, per_class]
            if len(fits) == 1
            else per_class / per_class.sum(axis=1)[:, None],
        )


def fewer_tables(
    study: str, cases: Cases, splits: Iterable[Split], primary: str
) -> tuple[list[Table], pl.DataFrame]:
    """Score forward selection at each size. Return the tables and the predictions behind them."""
    lines, picked = dict[int, list[pl.DataFrame]](), dict[int, list[list[int]]]()
    outcome = outcome_of(cases)
    for split in splits:
        for chosen, scores in _forward_path(cases, split):
            predictions = prediction_lines(cases, split, round_probabilities(scores), None, outcome)
            lines.setdefault(len(chosen), []).append(predictions)
            picked.setdefault(len(chosen), []).append(chosen)
    table, metrics = (
        Table("fewer", _columns(outcome)),
        {name: METRICS[name] for name in PRIMARIES},
    )
    before, merits, calls = list[int](), {}, []
    for chosen, _ in _forward_path(cases, whole(cases)):
        size, added, before = len(chosen), chosen[len(before) :], chosen
        frame = pl.concat(lines[size])
        estimated = estimates(Predictions(frame), cases, metrics)
        counts = Predictions(frame).arrays.counts
        cells: dict[str, object] = {"size": size, "predictions": counts.sum()}
        cells["correct"] = counts.trace()
        cells["positive"] = cases.classes[-1]
        for name, estimate in estimated.items():
            cells |= {name: estimate.value} | ends(name, *interval(estimate))
        if added:
            cells["added"] = ", ".join(cases.features[column] for column in added)
            cells["agreed"] = np.mean([np.isin(chosen, in_fold).mean() for in_fold in picked[size]])
        table.add(f"{study}.data.fewer.{size}", cells, ["splits"], calls={"size": size})
        merits[size] = round(merit(estimated, primary).value, 9)
        calls.append(
            frame.select(
                "repeat", "fold", "row", "truth", "predicted", "^weight$", size=pl.lit(size)
            )
        )
    enough, gain = Table("enough", ENOUGH), max(merits.values()) - merits[0]
    if size := next(count for count in merits if merits[count] - merits[0] >= SHARE_OF_GAIN * gain):
        cells = {"size": size, "kept": SHARE_OF_GAIN, "score": METRICS[primary].label}
        enough.add(f"{study}.data.enough", cells, ["splits"])
    return [table, enough], pl.concat(calls)


def _columns(outcome: Outcome) -> dict[str, Column]:
    columns = {
        "size": Column("Attributes", "count", "Each training fold chooses this many for itself."),
        "added": Column("Added on the whole table", "name"),
        "agreed": Column(
            "Folds agree", "percent0", "The share of the whole table's {size} that a fold chooses."
        ),
    } | {key: count_columns(outcome)[key] for key in ("positive", "predictions", "correct")}
    ending = " Of an additive logistic model of {size} attributes, in the first repeat."
    for name in PRIMARIES:
        columns |= with_ends(name, metric_column(outcome.metrics[name], ending), FOLD_BOUNDS)
    return columns
