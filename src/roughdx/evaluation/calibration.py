"""Calibration of predicted probabilities, for one class against the rest."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from roughdx.methods.numerics.platt import fit_sigmoid

# Some models say 0 and 1, which have no log odds.
SUREST = 1e-6


def log_odds(chance: np.ndarray) -> np.ndarray:
    return logit(np.clip(chance, SUREST, 1 - SUREST))


def calibration_line(positive: np.ndarray, chance: np.ndarray) -> tuple[float, float]:
    """The slope and offset of a logistic regression on the log odds, if the classes overlap."""
    odds = log_odds(chance)
    ill, well = odds[positive], odds[~positive]
    if ill.min() >= well.max() or well.min() >= ill.max():
        return np.nan, np.nan
    return fit_sigmoid(odds, positive.astype(float))


def slope(positive: np.ndarray, chance: np.ndarray) -> float:
    return float(calibration_line(positive, chance)[0])


def intercept(positive: np.ndarray, chance: np.ndarray) -> float:
    """The shift of the log odds that makes the mean probability right, at a slope of 1."""
    odds, share = log_odds(chance), positive.mean()
    return float(brentq(lambda shift: expit(odds + shift).mean() - share, -50, 50, xtol=1e-13))


def bin_edges(chance: np.ndarray, least: int) -> list[float]:
    """The edges of calibration bins: tenths, merged until each bin has `least` values.

    >>> bin_edges(np.array([0.0, 0.05, 0.3, 0.55, 0.6, 1.0]), 2)
    [0.0, 0.1, 0.6, 1.0]
    """
    edges = [0.0]
    for edge in (tenth / 10 for tenth in range(1, 10)):
        if min(((chance >= edges[-1]) & (chance < edge)).sum(), (chance >= edge).sum()) >= least:
            edges.append(edge)
    return [*edges, 1.0]
