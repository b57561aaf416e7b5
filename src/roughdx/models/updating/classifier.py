"""A parent model, changed as far as the closed test finds that the training rows call for."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from roughdx.methods.folds import group_codes
from roughdx.methods.survival.cause_specific import risk_by_horizon
from roughdx.models.formula import Formula
from roughdx.models.updating.closed_test import closed_test
from roughdx.models.updating.parent import SavedParent
from roughdx.privacy import is_few

# A saved model rounds its risks to single precision, so some are exactly 0 or 1.
SUREST = 1e-7
_CAVEAT = "the coefficients come from an earlier model, and the update was chosen on these cases"


class UpdatedClassifier(ClassifierMixin, BaseEstimator):
    """It reads the table's own columns. `update_` says what was chosen.

    A `parent` with an equation gives a `formula_`, in which only the event's sum has changed. Any
    other is recalibrated on its log odds, and cannot be refitted. `logged` names the columns in
    which the parent refuses a value that has no logarithm.
    """

    def __init__(self, parent: Formula | SavedParent, logged: tuple[str, ...] = ()):
        self.parent = parent
        self.logged = logged

    def read_from(self, preparer: Any) -> None:
        """The training rows give the fill-in values that a published equation lacks."""
        if isinstance(self.parent, Formula):
            fill = np.where(np.isnan(self.parent.fill), preparer.typical_, self.parent.fill)
            self.parent = replace(self.parent, fill=fill.tolist(), is_published=False)

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        row_weights: np.ndarray | None = None,
    ) -> Self:
        self.classes_, patients, parent = np.arange(2), group_codes(groups, len(X)), self.parent
        rows = y, np.ones(len(y)) if row_weights is None else row_weights, patients
        if isinstance(parent, SavedParent):
            update = closed_test(expit, _log_odds(parent, X), X[:, :0], *rows)
            self.inputs_read_ = [match.column for match in parent.matches]
        else:
            sums, design = parent.sums(X), parent.design(X)
            free = _refittable(parent, design, patients)
            update = closed_test(
                lambda first: _risks(parent, np.c_[first, sums[:, 1:]]),
                sums[:, 0],
                design[:, free],
                *rows,
            )
            changes = np.zeros(len(free))
            changes[free] = update.changes
            terms = [
                replace(
                    term,
                    weights=[float(update.slope * term.weights[0] + change), *term.weights[1:]],
                    error=None,
                )
                for term, change in zip(parent.terms, changes, strict=True)
            ]
            first, *others = parent.intercepts
            intercepts = [float(update.intercept + update.slope * first), *others]
            self.formula_ = replace(parent, terms=terms, intercepts=intercepts, caveat=_CAVEAT)
            self.inputs_read_ = sorted({term.column for term in terms})
        self.intercept_, self.slope_ = update.intercept, float(update.slope)
        self.update_ = {
            "name": update.name,
            "intercept": round(self.intercept_, 6),
            "slope": round(self.slope_, 6),
            "can_refit": hasattr(self, "formula_"),
        }
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if isinstance(self.parent, SavedParent):
            risks = expit(self.intercept_ + self.slope_ * _log_odds(self.parent, X))
        else:
            risks = _risks(self.formula_, self.formula_.sums(X))
        return np.c_[1 - risks, risks]


def _log_odds(parent: SavedParent, X: np.ndarray) -> np.ndarray:
    return logit(parent.risks(X).clip(SUREST, 1 - SUREST))


def _risks(formula: Formula, sums: np.ndarray) -> np.ndarray:
    if formula.baseline:
        return risk_by_horizon(sums, np.array(formula.baseline))
    return expit(sums[:, 0])


def _refittable(formula: Formula, design: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """Mark the terms that may get a new coefficient, which must not describe a few patients."""
    apart = design != np.median(design, axis=0)
    free = np.array([rows.any() and not is_few(patients[rows]) for rows in apart.T], dtype=bool)
    levels = np.array([term.column if term.test == "is" else -1 for term in formula.terms])
    for column in np.unique(levels[levels >= 0]):
        if is_few(patients[~design[:, free & (levels == column)].any(axis=1)]):
            free[levels == column] = False
    return free
