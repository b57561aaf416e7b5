"""The terms of a restricted cubic spline, which is straight beyond its first and last knots."""

from typing import Any

import numpy as np


def restricted_cubic(x: Any, knot: Any, first: Any, penultimate: Any, last: Any) -> Any:
    """The term of one of the knots but the last two, divided by the squared span of the knots.

    That is Harrell's scaling, which gives the term the unit of `x`.

    >>> restricted_cubic(np.array([0.0, 1, 9, 10]), 0, 0, 1, 9).round(3).tolist()
    [0.0, 0.012, 1.889, 2.222]
    """

    def cube(start: Any) -> Any:
        beyond = np.maximum(x - start, 0)
        return beyond * beyond * beyond

    ends = cube(last) * (penultimate - knot) - cube(penultimate) * (last - knot)
    return (cube(knot) + ends / (last - penultimate)) / ((last - first) * (last - first))
