"""Calibration of predicted probabilities, for one class against the rest."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from roughdx.methods.numerics.platt import fit_sigmoid

# Some models say 0 and 1, which have no log odds.
SUREST = 1e-6


def log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(np.clip(probability, SUREST, 1 - SUREST))


def calibration_line(positive: np.ndarray, probability: np.ndarray) -> tuple[float, float]:
    """The slope and offset of a logistic regression on the log odds, if the classes overlap."""
    odds = log_odds(probability)
    positives, negatives = odds[positive], odds[~positive]
    if positives.min() >= negatives.max() or negatives.min() >= positives.max():
        return np.nan, np.nan
    return fit_sigmoid(odds, positive.astype(float))


def slope(positive: np.ndarray, probability: np.ndarray) -> float:
    return float(calibration_line(positive, probability)[0])


def intercept(positive: np.ndarray, probability: np.ndarray) -> float:
    """The shift of the log odds that makes the mean probability right, at a slope of 1."""
    odds, share = log_odds(probability), positive.mean()
    return float(brentq(lambda shift: expit(odds + shift).mean() - share, -50, 50, xtol=1e-13))


def bin_edges(probability: np.ndarray, least: int) -> list[float]:
    """The edges of calibration bins: tenths, merged until each bin has `least` values.

    >>> bin_edges(np.array([0.0, 0.05, 0.3, 0.55, 0.6, 1.0]), 2)
    [0.0, 0.1, 0.6, 1.0]
    """
    edges = [0.0]
    for edge in (tenth / 10 for tenth in range(1, 10)):
        if (
            min(
                ((probability >= edges[-1]) & (probability < edge)).sum(),
                (probability >= edge).sum(),
            )
            >= least
        ):
            edges.append(edge)
    return [*edges, 1.0]
