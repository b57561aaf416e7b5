"""Refuse a horizon that a table's follow-up cannot speak to."""

import math

import numpy as np

from roughdx.data.tables.spec import setting
from roughdx.data.tables.timed import EVENT, FollowUp, span_in_words
from roughdx.errors import RoughdxError
from roughdx.privacy import FEWEST_PATIENTS

FEWEST_REACHING, FEWEST_EVENTS = 10, 5
# Those who reach the horizon stand in for those censored before it, but not for more than this.
MOST_STOOD_FOR = 50
# Weeks and days, the closest two units, differ by seven.
_OTHER_SCALE, _OTHER_RISK = 5, 2.5


def require_horizon(
    follow_up: FollowUp, patients: np.ndarray, path: str, is_external: bool = False
) -> None:
    """Demand enough patients who reach the horizon, and enough events before it."""
    reaching, events = (
        len(np.unique(patients[rows])) for rows in (follow_up.reached, follow_up.event)
    )
    censored = len(np.unique(patients[~follow_up.known]))
    fewest = FEWEST_PATIENTS if is_external else FEWEST_REACHING
    fewest = max(fewest, math.ceil(censored / MOST_STOOD_FOR))
    fewest_events = 1 if is_external else FEWEST_EVENTS
    source = f"the external test set of {path}" if is_external else path
    if reaching < fewest:
        fault = f"too few patients in {source} reach it: {_count(reaching)}, and {fewest} must"
        remedy = "choose an earlier horizon"
    elif events < fewest_events:
        fault = f"too few patients in {source} have the event by then: {_count(events)}"
        remedy = "choose a later horizon"
        if (follow_up.status == EVENT).sum() < fewest_events:
            remedy = f"check {setting('positive')}: the whole follow-up has too few events"
    else:
        return
    raise RoughdxError(
        f"{setting('horizon')} is {follow_up.horizon_in_words}, and {fault}. "
        f"{_extent(follow_up, fewest)}Check that the horizon is in the unit of the time, or "
        f"{remedy}."
    )


def require_same_unit(study: FollowUp, external: FollowUp, path: str, confirmed: bool) -> None:
    """Refuse external times that say, or plainly show, that they are in another unit."""
    units = study.wording.unit, external.wording.unit
    start = f"The external test set of {path}"
    if all(units) and units[0] != units[1]:
        raise RoughdxError(f"{start} has its times in {units[1]}, and the study in {units[0]}.")
    if not len(study.time):  # A model's file holds no times to compare.
        return
    long, external_long = (np.quantile(side.time, 0.9) for side in (study, external))
    share, external_share = study.event.mean(), external.event.mean()
    # Longer follow-up alone does not change how many have the event by the horizon.
    is_stretched = external_long > _OTHER_SCALE * long and external_share < share / _OTHER_RISK
    is_shrunk = external_long < long / _OTHER_SCALE and external_share > share * _OTHER_RISK
    if (is_stretched or is_shrunk) and not confirmed:
        raise RoughdxError(
            f"{start} seems to have its times in another unit: a tenth of them pass "
            f"{_rounded_down(external_long):g}, and a tenth of the study's pass "
            f"{_rounded_down(long):g}. Convert them. If the unit is the same, list the time's "
            f"column in {setting('keep')}."
        )


def _count(patients: int) -> str:
    return (
        f"fewer than {FEWEST_PATIENTS}"
        if 0 < patients < FEWEST_PATIENTS
        else str(patients or "none")
    )


def _extent(follow_up: FollowUp, longest: int) -> str:
    """How far follow-up goes, in round numbers that many patients pass."""
    if len(follow_up.time) < 2 * longest:
        return ""
    middle, far = (
        span_in_words(_rounded_down(time), follow_up.wording)
        for time in (np.median(follow_up.time), np.sort(follow_up.time)[-longest])
    )
    return f"Half of the cases are followed to {middle} or beyond, and {longest} to {far}. "


def _rounded_down(time: float) -> float:
    """Keep two digits.

    >>> _rounded_down(1826), _rounded_down(0.579), _rounded_down(0)
    (1800.0, 0.57, 0.0)
    """
    step = 10.0 ** (math.floor(math.log10(time)) - 1) if time else 1.0
    return float(f"{math.floor(time / step + 1e-9) * step:.2g}")
