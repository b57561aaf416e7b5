"""scikit-learn's Gaussian naive Bayes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import PositiveFloat

from roughdx.models.kind import Candidate, Kind
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class NaiveBayes(Section):
    smoothing: PositiveFloat = 1e-9


def build(one: Candidate, cases: Cases) -> Any:
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=one[NaiveBayes].smoothing)


def export(fitted: Any, inputs: Value) -> Value:
    gaps = inputs.expanded(1) - fitted.theta_
    fixed = np.log(fitted.class_prior_) - 0.5 * np.log(2 * np.pi * fitted.var_).sum(axis=1)
    return (fixed - 0.5 * (gaps * gaps / fitted.var_).sum(2, keep=False)).softmax()


KIND = Kind("Naive Bayes", (NaiveBayes,), build, export)
