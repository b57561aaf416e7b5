"""Naive Bayes on binned values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field, PositiveFloat

from roughdx.models.kind import Kind, estimator
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


class BinnedBayes(Section):
    levels: int = Field(10, ge=2, le=1000)
    pseudocount: PositiveFloat = 1.0


def export(fitted: Any, inputs: Value) -> Value:
    """Each cut that a value passes adds the step from one bin's log probability to the next's."""
    logs, prior = np.split(fitted.log_shares_.T, fitted.starts_[1:], axis=1), fitted.log_prior_
    columns = np.repeat(np.arange(len(logs)), [len(cuts) for cuts in fitted.cuts_])
    lowest = prior + sum(column_logs[:, 0] for column_logs in logs)
    steps = np.hstack([np.diff(column_logs) for column_logs in logs])
    # One more cut, which nothing passes, for a table in which no column varies.
    passed = inputs.columns([*columns, 0]) > np.concatenate([*fitted.cuts_, [np.inf]])
    return (passed.as_double() @ np.vstack([steps.T, 0 * lowest]) + lowest).softmax()


KIND = Kind(
    "binned_bayes",
    (BinnedBayes,),
    estimator("roughdx.methods.binned_bayes:BinnedBayes"),
    export,
    form="raw",
    complexity=3,
    about="It multiplies each attribute's evidence, after cutting its values into bands.",
)
