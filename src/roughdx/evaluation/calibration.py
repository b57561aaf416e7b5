"""Calibration of predicted probabilities, for one class against the rest.

A `weight` is one number for all cases, or one for each. A case of no weight is left out.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

# Some models say 0 and 1, which have no log odds.
SUREST = 1e-6

Weight = np.ndarray | float
# A statistic's value, and each case's influence on it.
Linearized = tuple[float, np.ndarray]


def log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(np.clip(probability, SUREST, 1 - SUREST))


def calibration_line(
    positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0
) -> tuple[float, float]:
    """The slope and offset of a logistic regression on the log odds, if the classes overlap."""
    odds, weight = log_odds(probability), np.broadcast_to(weight, positive.shape)
    positives, negatives = odds[positive & (weight > 0)], odds[~positive & (weight > 0)]
    if positives.min() >= negatives.max() or negatives.min() >= positives.max():
        return np.nan, np.nan
    centre, sign = odds.mean(), np.where(positive, -1, 1)
    odds = odds - centre

    def loss(line: np.ndarray) -> float:
        return (weight * np.logaddexp(0, sign * (line[0] * odds + line[1]))).sum()

    line = np.array([0, logit(np.average(positive, weights=weight))])
    least = loss(line)
    for _ in range(200):
        fitted = expit(line[0] * odds + line[1])
        residual, information = weight * (positive - fitted), weight * fitted * (1 - fitted)
        middle = np.average(odds, weights=information)
        turn = (residual * (odds - middle)).sum() / (information * (odds - middle) ** 2).sum()
        step = np.array([turn, residual.sum() / information.sum() - turn * middle])
        # Newton's step can overshoot where the classes barely overlap.
        while (reached := loss(line + step)) > least * (1 + 1e-12):
            step /= 2
        line, least = line + step, reached
        if not (np.abs(step) > 1e-8 * (1 + np.abs(line))).any():
            break
    return float(line[0]), float(line[1] - line[0] * centre)


def slope(positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0) -> float:
    return calibration_line(positive, probability, weight)[0]


def intercept(positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0) -> float:
    """The shift of the log odds that makes the mean probability right, at a slope of 1."""
    odds = log_odds(probability)
    return float(
        brentq(lambda shift: (weight * (expit(odds + shift) - positive)).sum(), -50, 50, xtol=1e-13)
    )


def linearized_intercept(
    positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0
) -> Linearized:
    shift = intercept(positive, probability, weight)
    fitted = expit(log_odds(probability) + shift)
    return shift, weight * (positive - fitted) / (weight * fitted * (1 - fitted)).sum()


def linearized_slope(
    positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0, jackknife: bool = False
) -> Linearized:
    """The slope, and its derivative by the logarithm of each case's weight.

    A heavy case pulls the line to itself and hides its own residual. `jackknife` undoes that, for
    the part of a case's leverage that it owes to a weight above one.
    """
    value, offset = calibration_line(positive, probability, weight)
    odds = log_odds(probability)
    fitted = expit(value * odds + offset)
    information = weight * fitted * (1 - fitted)
    centred = odds - (information * odds).sum() / information.sum()
    spread = (information * centred**2).sum()
    influence = weight * centred * (positive - fitted) / spread
    if jackknife:
        leverage = information * (1 / information.sum() + centred**2 / spread)
        influence /= 1 - leverage * (1 - 1 / np.maximum(weight, 1))
    return value, influence


def linearized_observed_expected(
    positive: np.ndarray, probability: np.ndarray, weight: Weight = 1.0
) -> Linearized:
    """The weighted share of positive cases, over the mean probability.

    A probability is known even where the outcome is not, so all cases count alike in that mean.
    """
    expected, weight = probability.mean(), np.broadcast_to(weight, positive.shape)
    observed = np.average(positive, weights=weight)
    ratio = observed / expected if expected else np.nan
    of_observed = weight * (positive - observed) / weight.sum()
    return ratio, (of_observed - ratio * (probability - expected) / len(positive)) / expected
