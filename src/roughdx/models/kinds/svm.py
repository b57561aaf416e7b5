"""A support vector machine with an RBF kernel and Platt's probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import PositiveFloat

from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.shape import Limit, Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


# Its time grows with the square of the rows, or faster.
MOST_ROWS = 20_000


class Svm(Section):
    c: PositiveFloat = 1.0
    width: PositiveFloat = 1.0


def export(fitted: Any, inputs: Value) -> Value:
    """Add `methods.numerics.rbf.decision_values` and Platt's sigmoids to the graph."""
    from roughdx.methods.numerics.pairs import pair_weights

    machine, support = fitted.machine_, fitted.support_vectors_
    squares = (inputs * inputs).sum() + (support**2).sum(axis=1) - inputs @ (2 * support.T)
    pairs, weights = pair_weights(machine)
    margins = (squares.at_least(0) * -machine.gamma).apply("Exp") @ weights.T + machine.intercept_
    if len(pairs) > 1:
        first, second = np.eye(len(machine.classes_))[np.transpose(pairs)]
        votes = (margins >= 0).as_double() @ (first - second) + second.sum(axis=0)
        sums = margins @ (first - second)
        margins = votes + sums / (3 * (sums.apply("Abs") + 1))
    return margins.platt(fitted.sigmoids_)


def seconds(candidate: Candidate, shape: Shape) -> float:
    return 1e-9 * shape.rows**2 * (shape.inputs + 20)


def limits(candidate: Candidate, shape: Shape) -> Iterator[Limit]:
    instead = "Use the kind boosting, logistic or bp."
    yield Limit("a kernel SVM", "rows", shape.rows, MOST_ROWS, instead)


KIND = Kind(
    "svm",
    (Svm,),
    estimator("roughdx.methods.svm:CalibratedSvm"),
    export,
    seconds=seconds,
    limits=limits,
    saved_bytes=lambda candidate, shape: 8 * shape.rows * (shape.inputs + shape.classes**2 / 2),
    about="A support vector machine, which draws a curved boundary between the classes.",
)
