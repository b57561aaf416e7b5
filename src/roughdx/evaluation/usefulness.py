"""What acting on a model is worth."""

import numpy as np


def net_benefit(positive: np.ndarray, chance: np.ndarray, risk: float) -> float:
    """Cases found less false alarms, per case, where an alarm weighs the odds of `risk`.

    Vickers and Elkin (2006), "Decision Curve Analysis".

    >>> net_benefit(np.array([True, True, False, False]), np.array([0.9, 0.2, 0.3, 0.1]), 0.2)
    0.4375
    """
    treated = chance >= risk
    return float((treated & positive).mean() - (treated & ~positive).mean() * risk / (1 - risk))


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
