"""A classifier together with everything that must be learnt from its training rows alone."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from roughdx.evaluation.outcome import Outcome
from roughdx.models.preparation import Preparer
from roughdx.models.training_rows import TrainingRows

_PLAIN = (int, float, str, type(None))


def _fresh(estimator: Any) -> Any:
    """Clone an unfitted estimator. Ours hold only plain settings, so a quicker copy serves."""
    is_ours = type(estimator).__module__.split(".")[:2] == ["roughdx", "methods"]
    is_plain = is_ours and all(isinstance(value, _PLAIN) for value in vars(estimator).values())
    return copy(estimator) if is_plain else clone(estimator)


class PreparedClassifier(ClassifierMixin, BaseEstimator):
    """A pipeline of two steps, which also renumbers a classifier's `ranges` of columns."""

    def __init__(self, preparer: Preparer, classifier: Any):
        self.preparer = preparer
        self.classifier = classifier

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        outcome: Outcome | None = None,
    ) -> "PreparedClassifier":
        """Fit both steps. `groups` matter only to a model that splits its rows again.

        The rows' `outcome` has any follow-up and censoring weights.
        """
        rows = TrainingRows.of(X, y, groups, outcome).seen_by(self.classifier)
        return self.fit_prepared(*self.prepare(rows), rows)

    def prepare(self, rows: TrainingRows) -> tuple[Preparer, np.ndarray]:
        """A preparer that is fitted on these rows, and the inputs that it makes of them."""
        preparer = copy(self.preparer).fit(rows.X, rows.y, rows.groups, rows.known)
        return preparer, preparer.transform(rows.X)

    def fit_prepared(
        self,
        preparer: Preparer,
        inputs: np.ndarray,
        rows: TrainingRows,
        like: Any = None,
    ) -> "PreparedClassifier":
        """Fit the classifier on prepared inputs, starting from the fitted `like` if it can."""
        self.preparer_ = preparer
        classifier = _fresh(self.classifier)
        if type(like) is type(classifier) and hasattr(like, "start_from"):
            classifier.start_from(like)
        if hasattr(classifier, "read_from"):
            classifier.read_from(preparer)
        if pairs := getattr(classifier, "ranges", ()):
            place = {column: at for at, column in enumerate(self.preparer_.columns_.tolist())}
            kept = ((low, high) for low, high in pairs if low in place and high in place)
            classifier.set_params(ranges=tuple((place[low], place[high]) for low, high in kept))
        self.classifier_ = rows.fit(classifier, inputs)
        self.classes_ = np.unique(rows.y)
        return self

    @property
    def held_out_(self) -> np.ndarray | None:
        """The classifier's held-out probabilities of its rows, unless a reduct has seen them."""
        return None if self.preparer.selector else getattr(self.classifier_, "held_out_", None)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict_proba(self.preparer_.transform(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
