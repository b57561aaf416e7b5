"""Naive Bayes, with normal curves for measurements and plain shares for yes/no findings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import PositiveFloat

from roughdx.models.kind import Kind, estimator
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


class NaiveBayes(Section):
    smoothing: PositiveFloat = 1e-9


def _gaussian(fitted: Any, inputs: Value) -> Value:
    gaps = inputs.expanded(1) - fitted.theta_
    fixed = np.log(fitted.class_prior_) - 0.5 * np.log(2 * np.pi * fitted.var_).sum(axis=1)
    return fixed - 0.5 * (gaps * gaps / fitted.var_).sum(2, keep=False)


def export(fitted: Any, inputs: Value) -> Value:
    joint = inputs.columns([0]) * 0 + np.log(fitted.class_prior_)
    if len(fitted.measures_):
        joint = _gaussian(fitted, inputs.columns(fitted.measures_))
    if len(fitted.findings_):
        present = (inputs.columns(fitted.findings_) > fitted.middles_).as_double()
        absent = np.log1p(-np.exp(fitted.log_shares_))
        joint = joint + present @ (fitted.log_shares_ - absent).T + absent.sum(axis=1)
    return joint.softmax()


KIND = Kind(
    "naive_bayes",
    (NaiveBayes,),
    estimator("roughdx.methods.mixed_bayes:MixedBayes"),
    export,
    complexity=3,
    about="It multiplies each attribute's evidence, as if they were unrelated.",
)
