"""The scikit-learn models that ours are compared with. Their inputs arrive standardised."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class CalibratedSvm(ClassifierMixin, BaseEstimator):
    """An RBF support vector machine with Platt's probabilities, for classes of any size.

    `width` multiplies the kernel's squared width; at 1, gamma is one over the number of inputs.
    """

    def __init__(self, c: float = 1.0, width: float = 1.0, random_state: int | None = None):
        self.c = c
        self.width = width
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> "CalibratedSvm":
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        if counts.min() >= 2:
            folds = StratifiedKFold(
                min(5, counts.min()), shuffle=True, random_state=self.random_state
            )
            splits = list(folds.split(X, codes))
        else:  # A class of one case cannot be held out.
            splits = [(np.arange(len(y)), np.arange(len(y)))]
        machine = SVC(C=self.c, gamma=1 / (self.width * X.shape[1]))
        self.model_ = CalibratedClassifierCV(machine, cv=splits, ensemble=False).fit(X, codes)
        self.model_.set_params(cv=None)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.predict_proba(validate_data(self, X, reset=False))

    def predict(self, X: np.ndarray) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def svm(c: float, width: float) -> BaseEstimator:
    return CalibratedSvm(c, width)


def logistic(c: float) -> BaseEstimator:
    # Newton's method converges so tightly that the BLAS library leaves no mark on the scores.
    return LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10)


def naive_bayes(smoothing: float) -> BaseEstimator:
    return GaussianNB(var_smoothing=smoothing)


def random_forest(trees: int, leaf: int) -> BaseEstimator:
    return RandomForestClassifier(trees, min_samples_leaf=leaf)
