"""A fitted model in the table's own units, so that it can be worked out by hand."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from roughdx.methods.restricted_cubic import restricted_cubic

FORMULA = "formula.json"


@dataclass(frozen=True)
class Term:
    """A number made from one column's value x, after x is filled in and held within its limits.

    By `test`, it is:

    - "value": x.
    - "is", "is not", "≥", "<": 1 if that holds `against` a level's code or a cut, and else 0.
    - "missing": 1 if the cell was missing, and else 0.
    - "log": ln(x + `shift`).
    - "cubic": the restricted cubic term of the knot `against`, which is one of `knots` but the last
      two. With a `shift`, x and each knot are first replaced by ln(… + `shift`).

    `weights` are its points, or its coefficient for each class but the first. `error` is the
    standard error, where there is a valid one.
    """

    column: int
    test: Literal["value", "is", "is not", "≥", "<", "missing", "log", "cubic"]
    against: float | None
    weights: list[float]
    error: float | None = None
    knots: list[float] = field(default_factory=list)
    shift: float | None = None

    def holds(self, value: float) -> bool:
        assert self.against is not None
        reached = value == self.against if self.test.startswith("is") else value >= self.against
        return reached == (self.test in ("is", "≥"))

    def of(self, values: np.ndarray, missing: np.ndarray) -> np.ndarray:
        """The term for each of these values, which are filled in and within their limits."""
        if self.test == "missing":
            return missing.astype(float)
        if self.test in ("value", "log"):
            return self._on_scale(values)
        if self.test == "cubic":
            return restricted_cubic(self._on_scale(values), *self.cubic_knots)
        return np.asarray(self.holds(values), float)  # type: ignore[arg-type]

    @property
    def cubic_knots(self) -> np.ndarray:
        """Its own knot, the first, and the last two, on the scale of the spline."""
        return self._on_scale(np.array([self.against, self.knots[0], *self.knots[-2:]]))

    def _on_scale(self, values: np.ndarray) -> np.ndarray:
        return values if self.shift is None else np.log(values + self.shift)


@dataclass(frozen=True)
class Formula:
    """The terms add up to log odds from `intercepts`, or to a total that has one of `risks`.

    `fill` is each column's value where a cell is missing. `caveat` says why there are no errors.

    Only an equation with splines has `limits` and `covariances`, with an entry for each column. A
    value beyond its column's `limits`, low and high, counts as that limit; None is no limit.
    `covariances[column][class]` is the covariance matrix of the weights of that column's terms, in
    their order, for each class but the first. With a penalty, it is that of the posterior. A column
    has no matrix if it has no term, or if the weights are not determined.

    Only a Cox model has a `baseline`. Its sums are log hazard ratios, of the event and then of any
    competing events, and `baseline[step][cause]` is the cumulative hazard at a sum of zero by each
    of `times`. The last time is the horizon. The hazard ratios of the columns `drifting` clearly
    change with time.

    If it `is_published`, the settings state its terms and their weights.
    """

    terms: list[Term]
    fill: list[float]
    intercepts: list[float] = field(default_factory=list)
    risks: list[float] = field(default_factory=list)
    caveat: str | None = None
    limits: list[list[float | None]] = field(default_factory=list)
    covariances: list[list[list[list[float]]]] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    baseline: list[list[float]] = field(default_factory=list)
    drifting: list[int] = field(default_factory=list)
    is_published: bool = False

    def design(self, X: np.ndarray) -> np.ndarray:
        """Each term's value in each row of `X`, which has NaN for a missing cell."""
        missing = np.isnan(X)
        values = np.where(missing, self.fill, X)
        if self.limits:
            low, high = np.array(self.limits, dtype=float).T
            values = np.fmin(np.fmax(values, low), high)
        design = np.empty((len(X), len(self.terms)))
        for place, term in enumerate(self.terms):
            design[:, place] = term.of(values[:, term.column], missing[:, term.column])
        return design

    def sums(self, X: np.ndarray) -> np.ndarray:
        """For each row, each class's log odds against the first, or each cause's log hazard."""
        weights = np.reshape([term.weights for term in self.terms], (-1, len(self.intercepts)))
        return self.design(X) @ weights + self.intercepts
