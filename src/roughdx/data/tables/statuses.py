"""From the labels of a table with follow-up to the event, competing events and censoring."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from roughdx.data.tables.labels import class_codes, class_named, renamed
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import levels_of, name_key, quoted, value_key
from roughdx.data.tables.timed import CENSORED, COMPETING, EVENT, Wording
from roughdx.errors import RoughdxError, choices

NO_EVENT = "no event"
_CENSORED = "censor(?:ed|ing)|censur|zensier|цензур|删失|打ち切り"


@dataclass(frozen=True)
class Statuses:
    """What each label means. A table in which nobody is censored has no `censored` label."""

    event: str
    competing: list[str]
    censored: str | None

    @classmethod
    def of_study(cls, classes: list[str], wording: Wording) -> "Statuses":
        return cls(classes[1], wording.competing, wording.censored)

    @property
    def labels(self) -> list[str]:
        return [self.event, *self.competing, *([self.censored] if self.censored else [])]

    @property
    def classes(self) -> list[str]:
        """The names for no event by the horizon, and for the event."""
        name = no_event_name(self.censored, bool(self.competing))
        return [name if value_key(name) != value_key(self.event) else f"not {name}", self.event]

    def codes(self, labels: pl.Series, spec: Data) -> np.ndarray:
        """The status of each row that has a label."""
        places = class_codes(labels, spec, self.labels).drop_nulls().to_numpy()
        return np.array([EVENT, *[COMPETING] * len(self.competing), CENSORED])[places]


def says_censored(status: str) -> bool:
    """Whether a status says that follow-up ended with no event. A graft may be `lost`.

    >>> says_censored("Censored"), says_censored("lost"), says_censored("uncensored")
    (True, False, False)
    """
    return bool(re.match(f"(?i){_CENSORED}|lost to f|ltfu", status))


def no_event_name(censored: str | None, has_competing: bool) -> str:
    """The censored label, unless its words would be untrue of those with no event.

    >>> no_event_name("alive", False), no_event_name("alive", True), no_event_name("0", True)
    ('alive', 'no event', '0')
    """
    if censored is None or re.search(f"(?i){_CENSORED}|cens|lost|ltfu|withdr", censored):
        return NO_EVENT
    is_word = value_key(censored)[0]
    return NO_EVENT if has_competing and is_word else censored


def with_censored(statuses: Statuses, labels: pl.Series, spec: Data) -> Statuses:
    """Take a label that the statuses lack as censored, if there is only one."""
    known = set(map(value_key, statuses.labels))
    others = [name for name in levels_of(renamed(labels, spec)) if value_key(name) not in known]
    return replace(statuses, censored=others[0]) if len(others) == 1 else statuses


def require_censored_label(
    statuses: Statuses, column: str, other_times: pl.Series, spec: Data
) -> None:
    """Refuse blanks that may stand for censored. `other_times` are of the rows with no status."""
    timed = other_times.cast(pl.String).str.contains("[0-9]").sum()
    if statuses.censored is None and timed:
        raise RoughdxError(
            f"{spec.path}, column {column!r}: no status means censored, and {timed:,} of the rows "
            "have a time but no status. Without them, nearly everyone would seem to have an event. "
            "If they are censored, give them a status. Otherwise remove them."
        )


def statuses_of(labels: pl.Series, spec: Data, confirmed: bool) -> Statuses:
    """Give each label its meaning, and refuse a table that leaves one unexplained."""
    present = levels_of(renamed(labels, spec))
    if (event := class_named(spec.positive, present, spec)) is None:
        hint = choices(spec.positive or "", present)
        raise RoughdxError(f"{setting('positive')} must name the status of the event. {hint}")
    competing = set()
    for label in spec.competing:
        if (name := class_named(label, present, spec)) is None:
            raise RoughdxError(
                f"{setting('competing')}: no row of {spec.path} has the status {quoted(label)}. "
                + choices(label, present)
            )
        if name == event:
            raise RoughdxError(
                f"{setting('competing')}: {quoted(label)} is the event itself, which "
                f"{setting('positive')} names. List only the other events."
            )
        competing.add(name)
    others = [name for name in present if name != event and name not in competing]
    if len(others) > 1:
        counts = np.bincount(class_codes(labels, spec, present).drop_nulls().to_numpy())
        listed = ", ".join(f"{quoted(name)} ({counts[present.index(name)]})" for name in others)
        raise RoughdxError(
            f"{spec.path}, column {labels.name!r}: the event is {quoted(event)}, and only one "
            f"other status can mean censored, but there are {len(others)}: {listed}. List a "
            f"status that rules the event out, such as death from another cause, in "
            f"{setting('competing')}. Give statuses that mean the same, such as alive and lost to "
            f"follow-up, one name in {setting('classes')}. List one that means unknown in "
            f"{setting('missing')}, as '{labels.name}=STATUS'."
        )
    flags_censoring = name_key(labels.name) in ("cnsr", "censored", "iscensored")
    is_reversed = flags_censoring and value_key(event) in map(value_key, ("1", "yes", "true"))
    if (is_reversed or says_censored(event)) and not confirmed:
        raise RoughdxError(
            f"{setting('positive')} names the event, but {quoted(event)} in {labels.name!r} seems "
            f"to mean censored. Name the other status. If {quoted(event)} is the event, list "
            f"{labels.name!r} in {setting('keep')}."
        )
    return Statuses(event, sorted(competing, key=value_key), next(iter(others), None))
