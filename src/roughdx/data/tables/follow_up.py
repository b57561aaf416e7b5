"""Detect follow-up times and other outcomes, which are not known when a prediction is made."""

from itertools import permutations

import numpy as np
from scipy.special import ndtri

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.leak_names import (
    TimeName,
    indexed_pairs,
    names_death,
    names_event,
    names_other_outcome,
    names_outcome,
    subject_of,
    time_name,
)
from roughdx.data.tables.leaks import CHANCE, COARSE, PER_VALUE
from roughdx.data.tables.likeness import spread

_SAMPLE, _MOST_TIMES = 5000, 20


def later_columns(cases: Cases, label: str, aside: list[str]) -> tuple[list[str], list[str]]:
    """The features that seem to be follow-up times, and those that seem to be other outcomes.

    `aside` names the table's other columns: an outcome is still one when its time is ignored.
    """
    rows = spread(len(cases.y), _SAMPLE)
    y, columns = cases.y[rows], dict(zip(cases.features, cases.X[rows].T, strict=True))
    numbers = (name for name, levels in zip(columns, cases.levels, strict=True) if levels is None)
    spans = {name: columns[name] for name in numbers if _could_be_time(columns[name])}
    flags = {name: values for name, values in columns.items() if 2 <= len(_distinct(values)) <= 3}
    times = {
        name
        for name, values in spans.items()
        if _is_follow_up_time(name, values, label, y, len(spans))
    }

    outcomes = {name for name in flags if names_death(name)}
    subjects = {subject_of(name): name for name in flags}
    named = [name for name in spans if time_name(name) not in (None, TimeName.BASELINE)]
    for name in named:
        flag = subjects.get(subject_of(name)) if subject_of(name) else None
        if flag and _ends_early(spans[name], flags[flag]):
            times.add(name)
            outcomes.add(flag)
    ignored = (name for name in aside if time_name(name) in (TimeName.FOLLOW_UP, TimeName.OTHER))
    outcomes.update(subjects[of] for of in map(subject_of, ignored) if of and of in subjects)
    for time, event in _indexed_time_event_pairs(spans, flags | {label: y.astype(float)}, aside):
        times.add(time)
        outcomes.add(event)
    if cases.follow_up:
        whole = cases.follow_up.time[rows]
        times.update(name for name in spans if _falls_within(name, spans[name], whole))
        for early in named[:_MOST_TIMES]:
            outcomes.update(_ending_flags(spans[early], whole, flags))
    for late in [name for name in spans if name in times][:_MOST_TIMES]:
        times.update(name for name in spans if _falls_within(name, spans[name], spans[late]))
    for early, late in permutations(named[:_MOST_TIMES], 2):
        if late in times and (ending := _ending_flags(spans[early], spans[late], flags)):
            times.add(early)
            outcomes.update(ending)
    has_time = any(time_name(name) in (TimeName.FOLLOW_UP, TimeName.BARE) for name in aside)
    if times or has_time or cases.follow_up:
        outcomes.update(filter(names_other_outcome, flags))
    return [name for name in spans if name in times], [name for name in flags if name in outcomes]


def _distinct(values: np.ndarray) -> np.ndarray:
    return np.unique(values[~np.isnan(values)])


def _could_be_time(values: np.ndarray) -> bool:
    """Whether a column has many values and hardly any below zero, which may be slips in a date."""
    return len(_distinct(values)) > 5 and (values < 0).mean() <= 0.01


def _is_follow_up_time(
    name: str, values: np.ndarray, label: str, y: np.ndarray, tried: int
) -> bool:
    """Whether a column seems to be the label's follow-up time.

    The less its name suggests that, the more its values must.
    """
    kind = time_name(name)
    if kind in (TimeName.FOLLOW_UP, TimeName.BASELINE):
        return kind == TimeName.FOLLOW_UP
    if kind == TimeName.STAY:
        return names_death(label)
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    # A duration is as often that of an illness before the first visit.
    duration = kind == TimeName.BARE and name.lower().startswith("dur")
    timed_label = names_event(label) if duration else names_outcome(label)
    if kind == TimeName.BARE and timed_label and not _like_ages(values):
        return True
    kind = TimeName.OTHER if duration else kind
    if kind is None and not _fine_and_unbounded(values):
        return False
    # With more classes, only a status has one that stands for the censored.
    for censored in np.unique(y) if y.max() < 2 or kind or names_event(label) else ():
        ended, followed = values[y != censored], values[y == censored]
        if len(ended) < 2 * PER_VALUE or len(followed) < (2 if kind else 10) * PER_VALUE:
            continue
        shorter, z = _share_shorter(ended, followed)
        if z < -ndtri(CHANCE / (1 if kind else tried)) or not _starts_at_zero(ended, followed):
            continue
        low, middle, high, top = np.quantile(followed, [0.05, 0.5, 0.9, 0.99])
        # Follow-up stops when the study does, so it lacks the long tail of a laboratory value.
        even, cut_off = high - middle <= 1.5 * (middle - low), top - high <= 0.4 * (high - middle)
        if kind == TimeName.BARE or (kind and even and shorter >= 0.65):
            return True
        early, cut_off = np.median(ended) / middle, cut_off and not _shifted(ended, followed)
        early_limit = 0.6 if cut_off else 0.4 if names_event(label) else 0
        if even and shorter >= 0.75 and early < early_limit:
            return True
    return False


def _fine_and_unbounded(values: np.ndarray) -> bool:
    """Whether a column has many values and no ceiling of 1 or 100, as a share or percentage has.

    Such a ceiling would look like the end of a study.
    """
    return len(np.unique(values)) >= 3 * COARSE and values.max() > 1 and values.max() != 100


def _like_ages(values: np.ndarray) -> bool:
    """Whether the values start far from zero, as ages and years do and durations do not."""
    low, middle = np.quantile(values, [0.02, 0.5])
    return bool(low >= 15 and low > 0.35 * middle and (middle < 100 or low > 0.9 * middle))


def _share_shorter(events: np.ndarray, censored: np.ndarray) -> tuple[float, float]:
    """The probability that an event's time is shorter than a censored time, and its z score."""
    ordered = np.sort(events)
    below = ordered.searchsorted(censored) + ordered.searchsorted(censored, "right")
    share = below.mean() / (2 * len(events))
    return share, (share - 0.5) / np.sqrt((1 / len(events) + 1 / len(censored)) / 12)


def _shifted(lower: np.ndarray, higher: np.ndarray) -> bool:
    """Whether one class is the other moved along, as with a marker. Censoring changes the shape."""
    first, second = (np.quantile(times, [0.02, 0.5, 0.98]) for times in (lower, higher))
    width, middle = np.ptp(second), np.ptp((second - first)[:2])
    return bool(abs(np.ptp(first) - width) < 0.1 * width and middle < 0.2 * width)


def _starts_at_zero(events: np.ndarray, censored: np.ndarray) -> bool:
    """Whether the first events come soon after time zero, while most are later than zero itself."""
    return bool(np.quantile(events, 0.05) < 0.2 * np.median(censored) and np.median(events) > 0)


def _ends_early(times: np.ndarray, flag: np.ndarray) -> bool:
    """Whether those with the flag have shorter times. Smokers have the longer `smoker_years`."""
    known = ~np.isnan(times + flag)
    times, marked = times[known], flag[known] > np.nanmin(flag)
    if min(marked.sum(), (~marked).sum()) < PER_VALUE:
        return False
    return _share_shorter(times[marked], times[~marked])[1] > -ndtri(CHANCE)


def _reaches_zero(times: np.ndarray) -> bool:
    low, high = np.nanquantile(times, [0.05, 0.9])
    return bool(low < 0.2 * high)


def _indexed_time_event_pairs(
    spans: dict[str, np.ndarray], flags: dict[str, np.ndarray], aside: list[str]
) -> list[tuple[str, str]]:
    """Find the pairs of a time and an event that are named by an index, such as T1 and D1.

    T3 may be a hormone, but that does not reach zero. One pair alone must also behave as a pair.
    """
    pairs = [
        (time, event)
        for time, event in indexed_pairs([*spans, *flags, *aside])
        if (time in aside or (time in spans and _reaches_zero(spans[time])))
        and (event in flags or event in aside)
    ]
    return [
        (time, event)
        for time, event in pairs
        if len(pairs) > 1
        or (time in spans and event in flags and _ends_early(spans[time], flags[event]))
    ]


def _falls_within(name: str, values: np.ndarray, follow_up: np.ndarray) -> bool:
    """Whether a column is the time of something that happens during follow-up.

    Such a time stays within its own patient's follow-up, although it would pass other patients'.
    """
    known, kind = ~np.isnan(values + follow_up), time_name(name)
    values, follow_up = values[known], follow_up[known]
    if kind == TimeName.BASELINE or len(values) < COARSE:
        return False
    by_chance = np.sort(follow_up).searchsorted(values).mean()
    enough = 1 if kind == TimeName.BARE else -np.log(CHANCE)
    bounded = by_chance >= enough and (values > follow_up).sum() <= by_chance / 50
    return bool(bounded and _reaches_zero(values))


def _ending_flags(early: np.ndarray, late: np.ndarray, flags: dict[str, np.ndarray]) -> list[str]:
    """The flags that say why one time stops before another, which it otherwise equals."""
    sooner, equal = early < late, early == late
    if sooner.sum() < 2 * PER_VALUE or equal.mean() < 0.2:
        return []
    return [
        name
        for name, flag in flags.items()
        for value in _distinct(flag)
        if (flag[sooner] == value).mean() >= 0.9 and (flag[equal] == value).mean() <= 0.3
    ]
