"""The workflow's `auto` model, as a scikit-learn classifier."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state

from roughdx.data.tables.cases import Cases
from roughdx.internals import Interval
from roughdx.methods.folds import group_codes
from roughdx.methods.validation import prediction_data, training_data
from roughdx.models.model import Model
from roughdx.models.sections import Tuning
from roughdx.models.training import Training


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """A blend of a calibrated neural network, boosted trees and naive Bayes, with nothing to tune.

    The blend's weights are learnt by cross-validation inside the training rows. `X` is an array, or
    a polars or pandas frame, and may have missing cells. A frame may also have text columns.

    Parameters
    ----------
    folds : the number of inner folds.
    random_state : an integer plays the part of a study's `seed`.

    Attributes
    ----------
    weights_ : the weight of each member's log odds, by the member's name.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "folds": [Interval(Integral, 2, 100, closed="both")],
        "random_state": ["random_state"],
    }

    def __init__(self, folds: int = 5, random_state: int | np.random.RandomState | None = None):
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows with the same value in `groups`, such as a patient's visits, share an inner fold."""
        table, codes = training_data(self, X, y, expand_text=False, order="C")
        rows, columns = table.shape
        coding = self.coding_
        cases = Cases(
            X=table,
            y=codes,
            groups=group_codes(groups, rows),
            rows=np.arange(1, rows + 1),
            features=coding.names if coding else [f"x{column}" for column in range(columns)],
            levels=coding.levels if coding else [None] * columns,
            classes=list(map(str, self.classes_)),
        )
        model = Model.of("models.auto", {"kind": "auto"}, {})
        blend = Training(self._seed(), model, Tuning(folds=int(self.folds))).build(cases, "all")
        self.blend_ = blend.fit(cases.X, cases.y, cases.groups)
        self.weights_ = self.blend_.weights_
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        table = prediction_data(self, X, expand_text=False, order="C")
        return self.blend_.predict_proba(table)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
