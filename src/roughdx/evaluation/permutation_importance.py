"""How much a fitted model's held-out scores lose when attributes come from other patients."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.likeness import spread
from roughdx.evaluation.designs import PRIMARIES
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import PredictionArrays
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import round_probabilities
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import Split
from roughdx.methods.additive import promising
from roughdx.privacy import rare_values

LOSSES = "losses.json"
CORRELATED = 0.7
# Up to the first every attribute is measured, and up to the second correlated ones are found.
WIDE, WIDEST_GROUPED = 150, 2_000
# The rows of one repeat, and the cells that are predicted in the first repeat and in all.
MOST_ROWS, _FIRST_CELLS, _ALL_CELLS = 5_000, 60_000_000, 5_000_000
_CELLS_AT_ONCE = 2**19
Columns = tuple[int, ...]


def correlated(cases: Cases) -> list[Columns]:
    """Find sets of columns in which every pair has a rank correlation of `CORRELATED` or more."""
    ordered = [at for at, levels in enumerate(cases.levels) if len(levels or ()) <= 2]
    if not 1 < len(ordered) <= WIDEST_GROUPED:
        return []
    rows = spread(len(cases.X), 2_000)
    sample = cases.X[rows][:, ordered]
    ranks = np.zeros(sample.shape[::-1])
    for column_ranks, values in zip(ranks, sample.T, strict=True):
        if len(rare_values(values, cases.groups[rows])):
            continue  # A set of two such columns would say that one patient has both findings.
        known = np.sort(values[seen := ~np.isnan(values)])
        column_ranks[seen] = sum(
            np.searchsorted(known, values[seen], end) for end in ("left", "right")
        )
        column_ranks[seen] -= len(known)
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1)
    apart = squareform((1 - np.abs(ranks @ ranks.T)).round(9).clip(0), checks=False)
    clusters = fcluster(linkage(apart, "complete"), 1 - CORRELATED, "distance")
    sets = (np.array(ordered)[clusters == cluster].tolist() for cluster in np.unique(clusters))
    return sorted(tuple(columns) for columns in sets if len(columns) > 1)


@dataclass(frozen=True)
class PermutationImportance:
    """The plan for measuring permutation importance in each fold.

    `sets` are each attribute alone, and then the correlated ones together.

    A fold measures at most `most` attributes, in the `share` of its test rows. The two columns of
    each of `ranges` move together. `weights` are those of all the cases' outcomes.
    """

    sets: list[Columns]
    most: int
    share: float
    repeats: int
    seed: int
    weights: np.ndarray
    ranges: tuple[Columns, ...] = ()

    @classmethod
    def of(
        cls, cases: Cases, seed: int, ranges: tuple[Columns, ...] = ()
    ) -> "PermutationImportance":
        """Plan as much work as the table's size allows. The labels have no say in it."""
        rows, width = cases.X.shape
        most = width if width <= WIDE else int(np.clip(60_000 // width, 10, WIDE))
        used = min(rows, MOST_ROWS, _FIRST_CELLS // (most * width))
        repeats = max(_ALL_CELLS // (used * most * width), 1)
        alone = [(column,) for column in range(width)]
        sets, weights = [*alone, *correlated(cases)], outcome_of(cases).weights
        return cls(sets, most, used / rows, repeats, seed, weights, ranges)

    def losses(self, model: Any, read: np.ndarray, cases: Cases, split: Split) -> dict[str, Any]:
        """Measure how much each primary score falls when a set of columns is permuted.

        Only the sets that contain one of the columns `read` are measured.
        """
        rng = np.random.default_rng(seed_for(self.seed, "importance", split.name))
        known, known_train = (rows[self.weights[rows] > 0] for rows in (split.test, split.train))
        by_class = known[np.argsort(cases.y[known], kind="stable")]
        test = by_class[spread(len(by_class), ceil(self.share * len(by_class)))]
        X_test, truth = cases.X[test], cases.y[test]
        donors = cases.X[rng.choice(split.train, len(test))]
        if len(read) > self.most:
            rows = known_train[spread(len(known_train), MOST_ROWS)]
            read = read[promising(cases.X[np.ix_(rows, read)], cases.y[rows], self.most)]
        wanted = set(read.tolist())
        places = [at for at, columns in enumerate(self.sets) if wanted.intersection(columns)]
        moved, scores = [(), *(self.sets[at] for at in places)], []
        step = max(_CELLS_AT_ONCE // X_test.size, 1)
        for batch in (moved[at : at + step] for at in range(0, len(moved), step)):
            tables = np.repeat(X_test[None], len(batch), axis=0)
            for table, columns in zip(tables, map(self._with_ends, batch), strict=True):
                table[:, columns] = donors[:, columns]
            probabilities = np.zeros((len(batch) * len(test), len(cases.classes)))
            probabilities[:, model.classes_] = round_probabilities(
                model.predict_proba(np.concatenate(tables))
            )
            scores += [
                PredictionArrays(truth, part.argmax(axis=1), part, self.weights[test])
                for part in np.split(probabilities, len(batch))
            ]
        losses: dict[str, Any] = {"sets": places, "cases": len(test)}
        for metric in map(METRICS.__getitem__, PRIMARIES):
            whole, *rest = (float(metric.measure(arrays)) for arrays in scores)
            lost = (whole - np.array(rest)) * (1 if metric.higher_is_better else -1)
            losses[metric.name] = None if np.isnan(whole) else lost.round(12).tolist()
        return losses

    def gathered(self, losses: list[dict[str, Any] | None], repeats: int) -> dict[str, Any]:
        """The content of `LOSSES`, from the folds of a cross-validation with so many repeats."""
        about = {"sets": self.sets, "most": self.most, "repeats": min(self.repeats, repeats)}
        return about | {"folds": [fold for fold in losses if fold]}

    def _with_ends(self, columns: Columns) -> list[int]:
        return [*columns, *(end for pair in self.ranges if {*pair} & {*columns} for end in pair)]
