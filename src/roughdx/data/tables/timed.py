"""Follow-up: how long each case was observed, and how that ended."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

CENSORED, EVENT, COMPETING = 0, 1, 2


@dataclass(frozen=True)
class Wording:
    """The table's words for its follow-up: the time's column, its unit, and the statuses."""

    time: str = "time"
    unit: str | None = None
    censored: str | None = None
    competing: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class FollowUp:
    """Each case's whole follow-up, which is not cut at the `horizon`.

    `status` is `CENSORED`, `EVENT` or `COMPETING`. `site` numbers each case's site, if the study
    has sites.
    """

    time: np.ndarray
    status: np.ndarray
    horizon: float
    site: np.ndarray | None = None
    wording: Wording = field(default_factory=Wording)

    def __getitem__(self, rows: Any) -> "FollowUp":
        site = None if self.site is None else self.site[rows]
        return replace(self, time=self.time[rows], status=self.status[rows], site=site)

    @property
    def event(self) -> np.ndarray:
        """Whether each case was seen to have the event by the horizon."""
        return (self.status == EVENT) & (self.time <= self.horizon)

    @property
    def competed(self) -> np.ndarray:
        """Whether each case had a competing event by the horizon."""
        return (self.status == COMPETING) & (self.time <= self.horizon)

    @property
    def known(self) -> np.ndarray:
        """Whether each case's state at the horizon is known. One censored just then is known."""
        return (self.status != CENSORED) | (self.time >= self.horizon)

    @property
    def reached(self) -> np.ndarray:
        """Whether each case reached the horizon with no event of any kind."""
        return self.known & ~self.event & ~self.competed

    @property
    def horizon_in_words(self) -> str:
        return span_in_words(self.horizon, self.wording)


def span_in_words(span: float, wording: Wording) -> str:
    """A length of time with its unit or, where that is not known, with its column.

    >>> span_in_words(1, Wording("t", "years")), span_in_words(2.5, Wording("futime"))
    ('1 year', 'futime 2.5')
    """
    if wording.unit is None:
        return f"{wording.time} {span:.10g}"
    return f"{span:.10g} {wording.unit.removesuffix('s') if span == 1 else wording.unit}"
