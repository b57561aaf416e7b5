"""From cases to a classifier's inputs, by steps that are learnt from training rows alone."""

import hashlib
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone

from roughdx.methods.folds import group_codes
from roughdx.methods.numerics.round_numbers import blurred
from roughdx.methods.numerics.scale import learn_scale
from roughdx.privacy import indicator_runs, is_few, most_rows_of_few, rare_levels, rare_values

WITH_GAPS = ("gaps", "codes", "table")
# The columns that a selector keeps, by the `fingerprint` of the rows that it was fitted on.
KnownReducts = dict[str, list[int]]


def typical_values(X: np.ndarray, categorical: tuple[int, ...]) -> np.ndarray:
    """What fills a missing cell: the column's median, or its commonest level."""
    ordered, known = np.array(X.T, order="C"), len(X) - np.isnan(X).sum(axis=0)
    ordered.sort()  # Missing cells go last.
    columns = np.arange(len(ordered))
    below, above = ordered[columns, (known - 1) // 2], ordered[columns, known // 2]
    typical = np.where(known > 0, np.where(below == above, below, (below + above) / 2), 0.0)
    for column in categorical:
        levels = ordered[column, : known[column]].astype(int)
        typical[column] = np.bincount(levels, minlength=1).argmax()
    return typical


def impute(X: np.ndarray, categorical: tuple[int, ...]) -> np.ndarray:
    return np.where(np.isnan(X), typical_values(X, categorical), X)


def fingerprint(X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> str:
    """A hash of all that a selector is fitted on."""
    digest = hashlib.sha256()
    for array in X, y, group_codes(groups, len(X)):
        digest.update(np.ascontiguousarray(array, dtype=float).data)
    return digest.hexdigest()


def _without_telling_indicators(
    filled: np.ndarray, columns: list[int], patients: np.ndarray
) -> list[int]:
    """Where a category has a column for each level, the few patients in none of them would decide
    the sum of the coefficients. So one column is left out, and they join its level."""
    offered, telling = filled[:, columns], set()
    for run in indicator_runs(offered):
        if is_few(patients[~offered[:, run].any(axis=1)]):
            telling.add(columns[run][offered[:, run].sum(axis=0).argmax()])
    return [column for column in columns if column not in telling]


class Preparer(TransformerMixin, BaseEstimator):
    """Impute, keep a reduct, code categories as indicators, and standardise.

    Only the columns `reduct` are read, if it is given: a model's own, or a reduct of the same
    training rows. A `selector` chooses among them, unless its choice on these rows is `known`.
    A `form` of "raw" does not standardise, and "gaps" also leaves missing cells as NaN. "codes" is
    "gaps" with one indicator for two levels, and "table" is "gaps" with no indicators at all.

    `suppress_small_cells` is for a model that is to be published. Its fill-in values are rounded,
    and a level that few patients have is read as missing. So is a number that sets a few patients
    apart from all the others, such as the 1 of a rare finding. A model that fits nothing
    `keeps_rare` levels and numbers, and has only its fill-in values rounded.

    Input i is the value of column `columns_[i]` or, where `levels_[i]` is not NaN, the indicator
    of that level.
    """

    def __init__(
        self,
        categorical: tuple[int, ...] = (),
        selector: Any = None,
        reduct: list[int] | None = None,
        form: str = "scaled",
        suppress_small_cells: bool = False,
        known: KnownReducts | None = None,
        keeps_rare: bool = False,
    ):
        self.categorical = categorical
        self.selector = selector
        self.reduct = reduct
        self.form = form
        self.suppress_small_cells = suppress_small_cells
        self.known = known
        self.keeps_rare = keeps_rare

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        labelled: np.ndarray | slice = slice(None),
    ) -> "Preparer":
        """A selector sees only the rows `labelled`, since a censored row's class is unknown."""
        self.typical_ = typical_values(X, self.categorical)
        rare = {}
        if self.suppress_small_cells:
            patients = group_codes(groups, len(X))
            # Most columns leave their median far too often to have rare values, which saves time.
            apart = ((self.typical_ > X) | (self.typical_ < X)).sum(axis=0)
            is_flat = apart <= 2 * most_rows_of_few(patients)
            for at in self.reduct or range(X.shape[1]):
                values, is_category = X[:, at], at in self.categorical
                find = rare_levels if is_category else rare_values
                if (is_category or is_flat[at]) and len(rare_here := find(values, patients)):
                    rare[at], values = (
                        rare_here,
                        np.where(np.isin(values, rare_here), np.nan, values),
                    )
                    categorical = (0,) if is_category else ()
                    self.typical_[at] = typical_values(values[:, None], categorical)[0]
                if not is_category:
                    known = ~np.isnan(values)
                    typical = self.typical_[at]
                    self.typical_[at] = blurred(typical, values[known], patients[known], 0.1)
        if self.keeps_rare:
            rare = {}
        filled = np.where(np.isnan(X), self.typical_, X)
        for column, levels in rare.items():
            filled[np.isin(X[:, column], levels), column] = self.typical_[column]
        kept = self.reduct or range(X.shape[1])
        if self.selector is not None:
            offered = filled[:, self.reduct] if self.reduct else filled
            rows = offered[labelled], y[labelled], None if groups is None else groups[labelled]
            chosen = self.known.get(fingerprint(*rows)) if self.known else None
            if chosen is None:
                chosen = clone(self.selector).fit(*rows).get_support(indices=True)
            kept = [kept[at] for at in chosen]
        if self.suppress_small_cells and not self.keeps_rare:
            kept = _without_telling_indicators(filled, list(kept), patients)
        inputs = [
            (column, level) for column in kept for level in self._levels(filled[:, column], column)
        ]
        self.columns_ = np.array([column for column, _ in inputs])
        self.levels_ = np.array([level for _, level in inputs])
        # Each row has, for each input, a value that is filled in like a missing cell, or NaN.
        self.rare_ = np.full((max(map(len, rare.values()), default=0), len(inputs)), np.nan)
        for column, levels in rare.items():
            self.rare_[: len(levels), self.columns_ == column] = levels[:, None]
        self.mean_, self.scale_ = np.zeros(len(inputs)), np.ones(len(inputs))
        if self.form == "scaled":
            self.mean_, self.scale_ = learn_scale(self.transform(filled))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        # NumPy's order of summation follows the memory order, so fix that.
        values = np.ascontiguousarray(X[:, self.columns_], dtype=float)
        if self.form not in WITH_GAPS:
            np.copyto(values, self.typical_[self.columns_], where=np.isnan(values))
        instead = np.nan if self.form == "table" else self.typical_[self.columns_]
        for levels in self.rare_:
            np.copyto(values, instead, where=values == levels)
        if (is_level := ~np.isnan(self.levels_)).any():
            np.copyto(values, values == self.levels_, where=is_level & ~np.isnan(values))
        values -= self.mean_
        values /= self.scale_
        return values

    def _levels(self, values: np.ndarray, column: int) -> np.ndarray:
        is_expanded = column in self.categorical and self.form != "table"
        levels = np.unique(values) if is_expanded else np.array([np.nan])
        return levels[1:] if self.form == "codes" and len(levels) == 2 else levels
