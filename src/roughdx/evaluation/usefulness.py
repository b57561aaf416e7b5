"""Clinical usefulness: net benefit, likelihood ratios and predictive values."""

import numpy as np


def net_benefit(positive: np.ndarray, probability: np.ndarray, risk: float) -> float:
    """True positives less false positives, per case, with the latter weighted by the odds of
    `risk`.

    Vickers and Elkin (2006), "Decision Curve Analysis".

    >>> net_benefit(np.array([True, True, False, False]), np.array([0.9, 0.2, 0.3, 0.1]), 0.2)
    0.4375
    """
    return float(benefits(positive, probability, risk).mean())


def benefits(positive: np.ndarray, probability: np.ndarray, risk: float) -> np.ndarray:
    return (probability >= risk) * np.where(positive, 1, -risk / (1 - risk))


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> tuple[float, float, float]:
    """The ratio of two independent rates and its interval. Each rate is (value, low, high).

    Its ends are recovered from theirs, on a log scale (MOVER).

    >>> [round(value, 2) for value in ratio(np.array([0.8, 0.4, 1]), np.full(3, 0.2))]
    [4.0, 2.0, 5.0]
    """
    with np.errstate(all="ignore"):
        (top, *top_ends), (bottom, *bottom_ends) = np.log(numerator), np.log(denominator)
        log_margins = np.hypot(np.subtract(top_ends, top), np.subtract(bottom_ends[::-1], bottom))
        value, low, high = np.exp(top - bottom + np.r_[0, log_margins] * [0, -1, 1])
        if not numerator[0]:
            low, high = 0, numerator[2] / denominator[0]
    return float(value), float(low), float(high)


def predictive_values(
    sensitivity: float, specificity: float, prevalence: float
) -> tuple[float, float]:
    """The chances that a positive call and a negative call are right; NaN if there is no such call.

    >>> predictive_values(0.75, 0.75, 0.25)
    (0.5, 0.9)
    """
    right = np.array([sensitivity * prevalence, specificity * (1 - prevalence)])
    wrong = np.array([(1 - specificity) * (1 - prevalence), (1 - sensitivity) * prevalence])
    with np.errstate(invalid="ignore"):
        positive, negative = right / (right + wrong)
    return float(positive), float(negative)
