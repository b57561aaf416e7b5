"""A smooth calibration curve with a band, and the spread of the risks that it rests on.

The risks are sorted into narrow bins, and the curve has a point at the mean risk of each. Its
height there is that of a straight line fitted to the nearby predictions, as in Cleveland's lowess.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roughdx.evaluation.comparison import exact_interval
from roughdx.privacy import FEWEST_PATIENTS

MOST_BINS = 20
BIN_WIDTHS = (2, 5, 10, 20, 50)  # In thousandths.
# A window holds this share of the predictions, as lowess's does. Where risks are sparse that would
# flatten every bend, so it stops at WIDEST, unless it needs more to hold WINDOW_PATIENTS.
SPAN, WIDEST, WINDOW_PATIENTS = 2 / 3, 0.25, 30
# Beyond this many patients, WIDEST shrinks with their fifth root, to keep bias below noise.
MANY_PATIENTS = 500
# Risks with less variance than this count as one value, through which no line can be fitted.
LEAST_VARIANCE = 1e-8
_ROUNDING = 1e-6


@dataclass(frozen=True)
class CurvePoint:
    """One bin of risks, and the curve at their mean.

    Parameters
    ----------
    start, end : the edges of the bin, which holds its start. The last bin also holds its end.
    share : of all the weight, that in the bin.
    expected : the mean risk in the bin.
    reach : how far to each side of `expected` a prediction counts towards `observed`.
    observed, low, high : the height of the curve, and its 95% interval.
    patients : how many independent patients that height is worth.
    """

    start: float
    end: float
    share: float
    expected: float
    reach: float
    observed: float
    low: float
    high: float
    patients: float

    @property
    def is_publishable(self) -> bool:
        return self.patients > FEWEST_PATIENTS - _ROUNDING


def smooth_curve(
    risk: np.ndarray, outcome: np.ndarray, weight: np.ndarray, patient: np.ndarray
) -> list[CurvePoint]:
    """Return the curve's points, or none if there are too few patients for one.

    Each array has a line for each prediction, from all repeats. `patient` numbers the patients from
    zero, and a line of no `weight` is left out.
    """
    counted = np.flatnonzero(weight > 0)
    order = counted[np.argsort(risk[counted], kind="stable")]
    risk, outcome, patient = risk[order], outcome[order], patient[order]
    weight = weight[order] / weight.sum()
    if len(np.unique(patient)) < FEWEST_PATIENTS:
        return []
    # A patient's visits and repeats add up to one patient.
    headcount = 1 / np.bincount(patient)[patient]
    points = []
    for start, end in pairwise(_bin_edges(risk, headcount)):
        inside = slice(*np.searchsorted(risk, [start, end if end < 1 else np.inf]))
        share = weight[inside].sum()
        expected = (weight[inside] * risk[inside]).sum() / share
        reach = _reach(np.abs(risk - expected), weight, headcount)
        near = slice(*np.searchsorted(risk, [expected - reach, expected + reach]))
        leverage = _leverage(risk[near] - expected, weight[near], reach)
        observed = np.clip(expected + (leverage * (outcome[near] - risk[near])).sum(), 0, 1)
        # Kish's effective size, which assumes the worst: that a patient's lines share one outcome.
        patients = 1 / (np.bincount(patient[near], leverage) ** 2).sum()
        low, high = exact_interval(observed * patients, patients)
        points.append(CurvePoint(start, end, share, expected, reach, observed, low, high, patients))
    return points


def integrated_calibration_index(points: list[CurvePoint]) -> float:
    """The ICI: the mean distance of the curve from the diagonal, over all predictions."""
    distances = [point.share * abs(point.observed - point.expected) for point in points]
    return sum(distances) if points else np.nan


def _bin_edges(sorted_risk: np.ndarray, headcount: np.ndarray) -> list[float]:
    """Equal bins that cover the bulk of the risks, joined until each holds enough patients."""
    below, least = np.r_[0, headcount.cumsum()], FEWEST_PATIENTS - _ROUNDING

    def patients(start: float, end: float = np.inf) -> float:
        first, last = below[np.searchsorted(sorted_risk, [start, end])]
        return last - first

    fitting = (width for width in BIN_WIDTHS if patients(MOST_BINS * width / 1000) < least)
    width, edges = next(fitting, BIN_WIDTHS[-1]), [0.0]
    for edge in (step * width / 1000 for step in range(1, MOST_BINS)):
        if min(patients(edges[-1], edge), patients(edge)) >= least:
            edges.append(edge)
    return [*edges, 1.0]


def _reach(distance: np.ndarray, weight: np.ndarray, headcount: np.ndarray) -> float:
    """Half the width of a window. It is rounded up, so that it is no patient's own risk."""
    nearest = np.argsort(distance, kind="stable")

    def holding(amounts: np.ndarray, wanted: float) -> float:
        place = int(np.searchsorted(amounts[nearest].cumsum(), wanted * (1 - 1e-9)))
        return float(distance[nearest[min(place, len(nearest) - 1)]])

    widest = WIDEST * min(MANY_PATIENTS / headcount.sum(), 1) ** 0.2
    # A quarter more, since a prediction at the very edge of a window has no weight.
    reach = max(min(holding(weight, SPAN), widest), 1.25 * holding(headcount, WINDOW_PATIENTS))
    return float(max(np.ceil(200 * reach - _ROUNDING), 1) / 200)


def _leverage(offset: np.ndarray, weight: np.ndarray, reach: float) -> np.ndarray:
    """Each line's part in the height, at offset zero, of a regression with tricube weights."""
    closeness = np.maximum(1 - np.abs(offset / reach) ** 3, 0)
    kernel = weight * closeness**3
    kernel /= kernel.sum()
    centre = (kernel * offset).sum()
    variance = (kernel * (offset - centre) ** 2).sum()
    if variance < LEAST_VARIANCE:
        return kernel
    return kernel * (1 - centre * (offset - centre) / variance)
