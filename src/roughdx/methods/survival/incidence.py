"""Kaplan and Meier's and Aalen and Johansen's curves.

`status` is 0 for a censored row, 1 for the event and 2 for a competing event. At a tied time,
events come before censorings.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Steps:
    """A curve that is `start` at first, and steps to each of `values` at each of `times`."""

    times: np.ndarray
    values: np.ndarray
    start: float

    def at(self, time: ArrayLike) -> np.ndarray:
        return np.r_[self.start, self.values][np.searchsorted(self.times, time, "right")]

    def before(self, time: ArrayLike) -> np.ndarray:
        return np.r_[self.start, self.values][np.searchsorted(self.times, time)]


def at_risk(time: np.ndarray, when: ArrayLike) -> np.ndarray:
    """How many rows were followed at least until each of `when`."""
    return len(time) - np.searchsorted(np.sort(time), when)


def kaplan_meier(time: np.ndarray, ended: np.ndarray) -> Steps:
    """The chance of being free of the event, where `ended` marks the rows that had it.

    >>> kaplan_meier(np.array([1, 2, 3, 4]), np.array([True, False, True, False])).at([0, 1, 3])
    array([1.   , 0.75 , 0.375])
    """
    times, counts = np.unique(time[ended], return_counts=True)
    return Steps(times, np.cumprod(1 - counts / at_risk(time, times)), 1.0)


def aalen_johansen(time: np.ndarray, status: np.ndarray) -> Steps:
    """The cumulative incidence of the event. With none competing, it is 1 less Kaplan-Meier's."""
    times, counts = np.unique(time[status == 1], return_counts=True)
    free = kaplan_meier(time, status > 0).before(times)
    return Steps(times, np.cumsum(free * counts / at_risk(time, times)), 0.0)


def reverse_kaplan_meier(time: np.ndarray, status: np.ndarray) -> Steps:
    """The chance of being uncensored. A row with an event at some time was not at risk then."""
    times, counts = np.unique(time[status == 0], return_counts=True)
    later = len(time) - np.searchsorted(np.sort(time), times, "right")
    return Steps(times, np.cumprod(later / (later + counts)), 1.0)
