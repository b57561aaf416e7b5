"""What a study with follow-up predicts, its overall risk, and how long patients were followed."""

import numpy as np

from roughdx.analyses.comparison.performance import ends, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.observed import risk_interval
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.methods.survival.incidence import reverse_kaplan_meier
from roughdx.privacy import suppress_small_cells
from roughdx.provenance.event_names import event_by
from roughdx.provenance.facts import Column, Table

RISK_BOUNDS = (
    "Clopper and Pearson's, for the number of patients that the estimate is worth after censoring."
)
WEIGHTED = "a share weighted for censoring that depends on the predictors or the site"


def estimator(outcome: TimedOutcome) -> str:
    """Say how an observed risk is estimated, in words that can follow "It is"."""
    if outcome.censoring.is_dependent:
        return WEIGHTED
    competes = outcome.follow_up.competed.any()
    return f"the {'Aalen–Johansen' if competes else 'Kaplan–Meier'} estimate"


COLUMNS = {
    "target": Column("What is predicted", "name"),
    "positive": Column("Event", "name"),
    "competing": Column("Competing events", "name"),
    "column": Column("Column of the time", "name"),
    "unit": Column("Unit of time", "name"),
    "horizon": Column("Horizon", "digits", "Stated in params.yaml."),
    "period": Column("Horizon, with its unit", "name"),
    "estimator": Column("Observed risks are", "text"),
    **with_ends(
        "risk", Column("Overall risk", "percent", "By the horizon. It is {estimator}."), RISK_BOUNDS
    ),
    "events": Column("Events", "count", "Cases that were seen to have {positive} by the horizon."),
    "censored": Column(
        "Censored before the horizon", "count", "Their outcome at the horizon is unknown."
    ),
    "competed": Column("Competing events", "count", "Cases that had one by the horizon."),
    "reached": Column("Event-free at the horizon", "count", "Followed to it, with no event."),
    "spared": Column(
        "Event-free, or with a competing event",
        "count",
        "By the horizon. They are counted together, as very few patients are of one kind.",
    ),
    "median": Column(
        "Median follow-up",
        "digits",
        "The time by which half of the patients would have been censored, had no event ended their "
        "follow-up (reverse Kaplan–Meier). It is rounded, so that it is no patient's own time.",
    ),
}


def median_follow_up(follow_up: FollowUp) -> float | None:
    """The reverse Kaplan–Meier median, or None if events leave it undefined."""
    uncensored = reverse_kaplan_meier(follow_up.time, follow_up.status)
    reached = np.flatnonzero(uncensored.values <= 0.5 + 1e-12)
    return float(uncensored.times[reached[0]]) if len(reached) else None


def without_the_event(follow_up: FollowUp, patients: np.ndarray) -> dict[str, int | str]:
    """Count those known not to have had the event. If one kind is few, only the sum is given."""
    if not follow_up.wording.competing:
        return {"reached": int(follow_up.reached.sum())}
    ending = np.select([follow_up.competed, follow_up.reached], [0, 1], -1)
    marks = suppress_small_cells(ending, np.zeros_like(ending), patients, (2, 1)).marks
    if any(marks):
        return {"spared": int((ending >= 0).sum())}
    return {"competed": int(follow_up.competed.sum()), "reached": int(follow_up.reached.sum())}


def follow_up_table(study: str, cases: Cases, label: str, external: bool = False) -> Table:
    """State what is predicted. `label` is the column of the status."""
    outcome = outcome_of(cases)
    assert isinstance(outcome, TimedOutcome)
    follow_up, risk = outcome.follow_up, float(outcome.shares[1])
    median = median_follow_up(follow_up)
    cells = {
        "target": event_by(cases.classes[1], label, follow_up.horizon_in_words),
        "positive": cases.classes[1],
        "competing": ", ".join(follow_up.wording.competing) or None,
        "column": follow_up.wording.time,
        "unit": follow_up.wording.unit,
        "horizon": follow_up.horizon,
        "period": follow_up.horizon_in_words,
        "estimator": estimator(outcome),
        "events": follow_up.event.sum(),
        "censored": (~follow_up.known).sum(),
        **without_the_event(follow_up, cases.groups),
        "risk": risk,
        **ends("risk", *risk_interval(risk, follow_up.event, outcome.weights, cases.groups)),
        "median": None if median is None else float(f"{median:.2g}"),
    }
    table = Table("external_follow_up" if external else "follow_up", COLUMNS)
    place, source = ("external", "external") if external else ("data", "cases")
    table.add(f"{study}.{place}.followed", cells, [source])
    return table
