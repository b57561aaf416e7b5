"""From the hazards of an event and of its competitors, in a few steps of time, to a risk."""

import numpy as np

from roughdx.methods.numerics.round_numbers import round_step, to_step
from roughdx.privacy import is_few

# A log hazard ratio is held within this, so that no hazard overflows.
LARGEST_SUM = 100.0
_MOST_STEPS, _ROUND_TIMES = 5, 20


def time_steps(
    time: np.ndarray, status: np.ndarray, patients: np.ndarray, horizon: float
) -> list[float]:
    """The round ends of a few steps that share the events about equally. The last is the horizon.

    A step has no events of a cause, or those of enough patients to be published.
    """
    is_event = (status > 0) & (time <= horizon)
    time, status, patients = time[is_event], status[is_event], patients[is_event]

    def is_publishable(rows: np.ndarray) -> bool:
        is_small = any(is_few(patients[rows & (status == cause)]) for cause in (1, 2))
        return bool(rows.any()) and not is_small

    spacing, ends = round_step(horizon / _ROUND_TIMES), [-np.inf]
    for end in to_step(np.arange(spacing, horizon - spacing / 2, spacing), spacing).tolist():
        inside = (time > ends[-1]) & (time <= end)
        is_full = _MOST_STEPS * inside.sum() >= len(time)
        if is_full and is_publishable(inside) and is_publishable(time > end):
            ends.append(end)
    return [*ends[1:], horizon]


def risk_by_horizon(sums: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """The risk of the first cause, given each row's log hazard ratio for each cause.

    `baseline` has each cause's cumulative hazard at the end of each step. Those who have an event
    within a step are shared between the causes as its hazards are.
    """
    ratios = np.exp(sums.clip(-LARGEST_SUM, LARGEST_SUM))
    risk, event_free = np.zeros(len(sums)), np.ones(len(sums))
    for step in np.diff(baseline, axis=0, prepend=0):
        hazards = ratios * step
        total = np.maximum(hazards.sum(axis=1), 1e-300)
        risk += event_free * -np.expm1(-total) * hazards[:, 0] / total
        event_free *= np.exp(-total)
    return np.minimum(risk, 1)
