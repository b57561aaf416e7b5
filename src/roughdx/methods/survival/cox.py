"""Cox's partial likelihood, with Efron's correction for tied times."""

import numpy as np
from scipy.sparse import csr_array

# A relative hazard is held above exp(this), so that no risk set sums to zero.
_LEAST_LOG_HAZARD = -500.0


class Cox:
    """The negative log partial likelihood of a `design`, which has no column of ones.

    `event` says whether each row's `time` ended in the event. A row that is censored at an event's
    time is still at risk then. Derivatives take O(rows × columns²) time, and nothing is kept for
    pairs of rows. Centre the columns, or a large mean costs the curvature some digits.
    """

    def __init__(
        self,
        design: np.ndarray,
        time: np.ndarray,
        event: np.ndarray,
        weights: np.ndarray | None = None,
    ):
        self.design = design
        self.weights = np.ones(len(time)) if weights is None else weights
        self._observed = np.where(event, self.weights, 0.0)
        events = np.flatnonzero(self._observed)
        # The rows of the events in order of time, and the place of each in the distinct `times`.
        self.events = events[np.argsort(time[events], kind="stable")]
        self.times, self._tie, counts = np.unique(
            time[self.events], return_inverse=True, return_counts=True
        )
        # Efron's correction takes a growing share of the tied rows out of the risk set.
        self._gone = np.arange(len(events)) - (counts.cumsum() - counts)[self._tie]
        self._gone = self._gone / counts[self._tie]
        self._by_tie, self._later = _summing(self._tie, len(self.times)), np.flatnonzero(self._gone)
        self._sizes = self._by_tie @ self.weights[self.events] / counts
        self._sizes, self._counts = self._sizes[self._tie], counts
        # How many of the distinct times each row was at risk for.
        self._reached = np.searchsorted(self.times, time, side="right")
        self._by_reach = _summing(self._reached, len(self.times) + 1)

    def start(self) -> np.ndarray:
        return np.zeros(self.design.shape[1])

    def loss(self, coefficients: np.ndarray) -> float:
        logs, hazards = self._hazards(coefficients)
        return float(self._sizes @ np.log(self._at_risk(hazards)[:, 0]) - self._observed @ logs)

    def derivatives(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hazards, jumps, means = self._risk_sets(coefficients)
        expected = hazards * self._so_far(jumps)
        gradient = (expected[:, 0] - self._observed) @ self.design
        # BLAS halves the work for a matrix times its own transpose.
        rooted, rooted_means = self.design * np.sqrt(expected), means * self._sizes[:, None] ** 0.5
        return gradient, rooted.T @ rooted - rooted_means.T @ rooted_means

    def row_gradients(self, coefficients: np.ndarray) -> np.ndarray:
        """Each row's part of the gradient, which is minus its weighted score residual."""
        hazards, jumps, means = self._risk_sets(coefficients)
        parts = hazards * (self.design * self._so_far(jumps) - self._so_far(jumps * means))
        parts[self.events] -= self._schoenfeld(means)
        return parts

    def martingale_residuals(self, coefficients: np.ndarray) -> np.ndarray:
        """Each row's weighted events, less those that its hazard and its time would give."""
        hazards = self._hazards(coefficients)[1]
        expected = hazards * self._so_far(self._sizes[:, None] / self._at_risk(hazards))
        return self._observed - expected[:, 0]

    def schoenfeld_residuals(self, coefficients: np.ndarray) -> np.ndarray:
        """For each of `events`, how far its row lies from the mean of those at risk."""
        return self._schoenfeld(self._risk_sets(coefficients)[2])

    def baseline_hazard(self, coefficients: np.ndarray) -> np.ndarray:
        """The step of the cumulative hazard at each of `times`, for a row of zeros."""
        jumps = self._sizes / self._at_risk(self._hazards(coefficients)[1])[:, 0]
        return self._by_tie @ jumps * np.exp(-(self.design @ coefficients).max())

    def _hazards(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's log hazard relative to the largest, and as a column its weighted hazard."""
        logs = self.design @ coefficients
        logs = np.maximum(logs - logs.max(), _LEAST_LOG_HAZARD)
        return logs, (self.weights * np.exp(logs))[:, None]

    def _risk_sets(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows' hazards, and at each event the baseline's jump and the mean row at risk."""
        hazards = self._hazards(coefficients)[1]
        totals = self._at_risk(hazards)
        return hazards, self._sizes[:, None] / totals, self._at_risk(hazards * self.design) / totals

    def _at_risk(self, values: np.ndarray) -> np.ndarray:
        """For each event, the sum of the rows' `values` over its risk set."""
        sums = np.cumsum((self._by_reach @ values)[:0:-1], axis=0)[::-1][self._tie]
        if len(later := self._later):
            tied = self._by_tie @ values[self.events]
            sums[later] -= self._gone[later, None] * tied[self._tie[later]]
        return sums

    def _so_far(self, values: np.ndarray) -> np.ndarray:
        """For each row, the sum of the events' `values` over the risk sets that it was in."""
        running = np.zeros((len(self.times) + 1, values.shape[1]))
        np.cumsum(self._by_tie @ values, axis=0, out=running[1:])
        sums = running[self._reached]
        sums[self.events] -= (self._by_tie @ (self._gone[:, None] * values))[self._tie]
        return sums

    def _schoenfeld(self, means: np.ndarray) -> np.ndarray:
        tied_means = (self._by_tie @ means / self._counts[:, None])[self._tie]
        return self.weights[self.events, None] * (self.design[self.events] - tied_means)


def _summing(places: np.ndarray, count: int) -> csr_array:
    """The matrix that adds up the lines of another which share a place."""
    lines = np.arange(len(places))
    return csr_array((np.ones(len(places)), (places, lines)), shape=(count, len(places)))
