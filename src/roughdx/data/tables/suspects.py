"""Features that may not be known when a prediction is made, and the question to ask about each."""

from dataclasses import replace

from roughdx.data.tables.account import ColumnAccount
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.echoes import exclusive_findings, repeats_label
from roughdx.data.tables.follow_up import later_columns
from roughdx.data.tables.leak_names import TimeName, time_name
from roughdx.data.tables.outcome_views import outcome_views
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.time_echoes import time_echoes

REPEATS_LABEL = "repeats the label in most rows"
ONE_CLASS_ONLY = "has a finding that only one class has"
FOLLOW_UP = "looks like a follow-up time"
OTHER_OUTCOME = "looks like another outcome"
TELLS_TIME = "tells the follow-up time, alone or with another column"
_WHY = {
    TELLS_TIME: "The time is part of the outcome, and is not known when follow-up starts.",
    REPEATS_LABEL: "It may be a second record of the diagnosis.",
    ONE_CLASS_ONLY: "It may follow from the diagnosis, as a treatment does.",
    FOLLOW_UP: "Follow-up ends at the event, so its length tells the outcome.",
    OTHER_OUTCOME: "What happens during follow-up cannot be used to predict from its start.",
}
_TIMES = (TimeName.FOLLOW_UP, TimeName.BARE)


def with_suspicions(columns: list[ColumnAccount], cases: Cases) -> list[ColumnAccount]:
    """The accounts of a table's columns, each with the reason to suspect it if there is one."""
    label = next(column.name for column in columns if column.role == "label")
    aside = [column.name for column in columns if column.role == "set aside"]
    reasons: dict[str, str] = {}
    for view, independent in outcome_views(cases):
        places = enumerate(cases.features)
        reasons |= {
            name: REPEATS_LABEL for at, name in places if repeats_label(view, at, independent)
        }
        reasons |= dict.fromkeys(exclusive_findings(view, independent), ONE_CLASS_ONLY)
    times, outcomes = later_columns(cases, label, aside)
    reasons |= dict.fromkeys(outcomes, OTHER_OUTCOME) | dict.fromkeys(times, FOLLOW_UP)
    reasons |= dict.fromkeys(time_echoes(cases), TELLS_TIME)
    return [
        column if column.gives_away else replace(column, suspect=reasons.get(column.name, ""))
        for column in columns
    ]


def leak_question(column: ColumnAccount, spec: Data) -> str | None:
    if column.gives_away:
        seen = "alone gives the label away."
    elif column.suspect:
        seen = f"{column.suspect}. {_WHY[column.suspect]}"
    else:
        return None
    if spec.time_columns:
        return (
            f"The column {column.name!r} {seen} If it is known only after follow-up starts, list "
            f"it in {setting('ignore')}. If it is known at the start, list it in {setting('keep')}."
        )
    if column.suspect == FOLLOW_UP or (column.gives_away and time_name(column.name) in _TIMES):
        seen += (
            f" If it is the label's follow-up, name it in {setting('time')} and set "
            f"{setting('horizon')}, for the risk by that time."
        )
    return (
        f"The column {column.name!r} {seen} If it is known only after the diagnosis, list it in "
        f"{setting('ignore')}. If it is known before, list it in {setting('keep')}."
    )
