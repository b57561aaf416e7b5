"""The cumulative incidence in groups of predicted risk, with the numbers at risk."""

from collections.abc import Mapping
from itertools import pairwise
from math import floor, log10

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, ends, scheme_names, with_ends
from roughdx.analyses.follow_up.summary import RISK_BOUNDS, estimator, without_the_event
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.estimates import patient_codes
from roughdx.evaluation.observed import incidence, own_weights, risk_interval
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.privacy import FEWEST_PATIENTS, is_few
from roughdx.provenance.facts import Column, Table

# From this many events the groups are quarters, and below it thirds.
MANY_EVENTS = 200
MOST_STEPS = 6
NAMES = {
    2: ("Lower", "Higher"),
    3: ("Low", "Middle", "High"),
    4: ("Lowest", "Low", "High", "Highest"),
}
GROUP = Column(
    "Risk group",
    "text",
    "Cases are cut into about equal groups by the risk from {model}. A group with very few events "
    "is joined to the next.",
)


def _group_columns(how: str, where: str) -> dict[str, Column]:
    return {
        "model": MODEL,
        "group": GROUP,
        "start": Column("From", "risk", "The group holds this predicted risk."),
        "end": Column("To", "risk", "The group holds predicted risks below this."),
        "cases": Column("Cases", "count", f"With a risk from {{start}} to {{end}}, {where}."),
        "expected": Column("Mean predicted risk", "percent", "Over the group's {cases} cases."),
        **with_ends(
            "observed",
            Column("Observed risk", "percent", f"By the horizon, in {{cases}} cases. It is {how}."),
            RISK_BOUNDS,
        ),
    }


def _incidence_columns(how: str, where: str) -> dict[str, Column]:
    return {
        "model": MODEL,
        "group": GROUP,
        "time": Column("Time", "digits", "A round time, or the horizon."),
        "incidence": Column(
            "Cumulative incidence",
            "percent",
            f"The group's risk of the event by {{time}}, {where}. It is {how}. A time is left out "
            "if very few patients had the event, or left the study, since the one before it.",
        ),
        "at_risk": Column(
            "At risk", "count", f"The group's cases that were followed to {{time}}, {where}."
        ),
    }


def round_times(horizon: float, unit: str | None = None) -> list[float]:
    """Evenly spaced round times from zero, and the horizon.

    >>> round_times(4.99), round_times(36, "months"), round_times(1)[:3]
    ([0.0, 1.0, 2.0, 3.0, 4.0, 4.99], [0.0, 6.0, 12.0, 18.0, 24.0, 30.0, 36.0], [0.0, 0.2, 0.4])
    """
    power = 10.0 ** floor(log10(horizon / MOST_STEPS))
    steps = [factor * power for factor in (1, 2, 5, 10)]
    if unit == "months" and horizon >= 12:
        steps = [3, 6, 12, 24, 60, *steps]
    elif unit == "days" and horizon > 700:
        steps = [365, 730, *steps]
    step = next(step for step in steps if horizon / step <= MOST_STEPS + 0.25)
    inner = (float(f"{step * count:.10g}") for count in range(MOST_STEPS + 1))
    return [time for time in inner if time < horizon - step / 2] + [float(horizon)]


def group_edges(risk: np.ndarray, event: np.ndarray, patients: np.ndarray) -> list[float]:
    """The edges of groups that each have enough patients, and no count of very few events.

    An edge has two digits, so that it is no patient's own risk.
    """
    count = 4 if event.sum() >= MANY_EVENTS else 3

    def is_publishable(inside: np.ndarray) -> bool:
        is_large = len(np.unique(patients[inside])) >= 2 * FEWEST_PATIENTS
        return is_large and not any(is_few(patients[inside & side]) for side in (event, ~event))

    edges = [0.0]
    for quantile in np.quantile(risk, np.arange(1, count) / count):
        edge = float(f"{quantile:.2g}")
        below, above = (risk >= edges[-1]) & (risk < edge), risk >= edge
        if edge < 1 and is_publishable(below) and is_publishable(above):
            edges.append(edge)
    return [*edges, 1.0]


def publishable_times(follow_up: FollowUp, patients: np.ndarray, times: list[float]) -> list[float]:
    """Drop times until no step of the curve, or of the numbers at risk, is of very few patients."""
    time, event = follow_up.time, follow_up.event

    def is_safe(start: float, end: float) -> bool:
        # The first step also holds any event at time zero.
        events = event & (time <= end) & ((time > start) | (start == 0))
        return not is_few(patients[events]) and not is_few(patients[(time >= start) & (time < end)])

    kept = times[:1]
    for candidate in times[1:-1]:
        if is_safe(kept[-1], candidate) and is_safe(candidate, times[-1]):
            kept.append(candidate)
    return [*kept, times[-1]]


def risk_group_tables(
    study: str,
    cases: Cases,
    predictions: Mapping[str, Predictions],
    external: bool = False,
) -> list[Table]:
    """Return each model's risk groups and their incidence. Too few events give no groups."""
    (prefix, id_pattern), outcome = scheme_names(study, external), outcome_of(cases)
    if not isinstance(outcome, TimedOutcome):
        return []
    how = estimator(outcome)
    where = "on the external test set" if external else "in the first repeat of cross-validation"
    groups = Table(f"{prefix}risk_groups", _group_columns(how, where))
    curves = Table(f"{prefix}incidence", _incidence_columns(how, where))
    grid = round_times(outcome.follow_up.horizon, outcome.follow_up.wording.unit)
    # Later numbers at risk would give away, or narrow down, counts that are only given as a sum.
    only_at_start = "spared" in without_the_event(outcome.follow_up, cases.groups)
    for model, held_out in predictions.items():
        first = next(held_out.by("repeat"))
        rows = cases.positions(first.frame["row"].to_numpy())
        tested, risk, patients = outcome[rows], first.scores[:, 1], patient_codes(first, cases)
        edges = [] if model == NO_SKILL else group_edges(risk, tested.y == 1, patients)
        spans = list(pairwise(edges if len(edges) > 2 else []))
        members = [
            np.flatnonzero((risk >= low) & ((risk < high) | (high == 1))) for low, high in spans
        ]
        shown = [
            publishable_times(tested.follow_up[part], patients[part], grid) for part in members
        ]
        at_risk = numbers_at_risk(tested.follow_up.time, patients, members, shown)
        for place, (start, end) in enumerate(spans):
            inside, times = members[place], shown[place]
            follow_up, weights = tested.follow_up[inside], tested.weights[inside]
            id, inputs = f"{id_pattern.format(model)}.risk_group.{place + 1}", [f"model/{model}"]
            about = {"model": model, "group": NAMES[len(edges) - 1][place]}
            heights = incidence(follow_up, own_weights(outcome, weights), np.array(times))
            cells = {"start": start, "end": end, "cases": len(inside)}
            cells["expected"] = risk[inside].mean()
            if weights.any():
                bounds = risk_interval(heights[-1], follow_up.event, weights, patients[inside])
                cells |= {"observed": heights[-1]} | ends("observed", *bounds)
            groups.add(id, about | cells, inputs)
            for time, height in zip(times, heights, strict=True):
                point = {"time": time, "incidence": height if time else 0.0}
                point["at_risk"] = None if time and only_at_start else at_risk.get((place, time))
                curves.add(f"{id}.time.{grid.index(time)}", about | point, inputs)
    return [groups, curves]


def numbers_at_risk(
    time: np.ndarray, patients: np.ndarray, groups: list[np.ndarray], curves: list[list[float]]
) -> dict[tuple[int, float], int]:
    """The numbers at risk that may be published, by group and time.

    `groups` has each group's rows, and `curves` the times of its curve. The total at a time is
    public, from the count of the event-free or from another model's groups. So where one group's
    number is withheld, that of a group with enough patients is withheld too.
    """
    numbers: dict[tuple[int, float], int] = {}
    for when in sorted({when for times in curves for when in times}):
        remaining = {
            place: int((time[rows] >= when).sum())
            for place, rows in enumerate(groups)
            if when in curves[place]
            and not any(
                is_few(patients[rows][side]) for side in (time[rows] >= when, time[rows] < when)
            )
        }
        if len(remaining) < len(groups):
            covers = [place for place, count in remaining.items() if count]
            if not covers:
                continue
            del remaining[covers[-1]]
        numbers |= {(place, when): count for place, count in remaining.items()}
    return numbers
