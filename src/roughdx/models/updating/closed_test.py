"""Vergouwe's closed test, which picks the least change to a model that new patients call for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from roughdx.methods.penalised import fit_penalised

UPDATES = ("none", "intercept", "slope", "refit")
ALPHA = 0.05
SUREST = 1e-12
# Weak priors on each change, per standard deviation, keep it finite if the outcomes separate.
_CALIBRATION_VARIANCE, _TERM_VARIANCE = 100.0, 6.25
_STEP = 1e-4


@dataclass(frozen=True)
class Update:
    """The new sum is `intercept` + `slope` × the parent's sum + the terms times their `changes`."""

    name: str
    intercept: float
    slope: float
    changes: np.ndarray


@dataclass(frozen=True)
class _Binomial:
    """The weighted log loss of the risks that `risk` gives for `sums` + `design` × coefficients."""

    risk: Callable[[np.ndarray], np.ndarray]
    sums: np.ndarray
    design: np.ndarray
    y: np.ndarray
    weights: np.ndarray

    def _risks(self, coefficients: np.ndarray, shift: float = 0) -> np.ndarray:
        return self.risk(self.sums + self.design @ coefficients + shift).clip(SUREST, 1 - SUREST)

    def loss(self, coefficients: np.ndarray) -> float:
        risks = self._risks(coefficients)
        return -float(self.weights @ np.log(np.where(self.y, risks, 1 - risks)))

    def by_row(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's gradient and Fisher information, for a change in its sum."""
        risks = self._risks(coefficients)
        rise = (self._risks(coefficients, _STEP) - self._risks(coefficients, -_STEP)) / (2 * _STEP)
        pull = self.weights * rise / (risks * (1 - risks))
        return pull * (risks - self.y), pull * rise

    def derivatives(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradients, information = self.by_row(coefficients)
        return gradients @ self.design, (self.design.T * information) @ self.design


def closed_test(
    risk: Callable[[np.ndarray], np.ndarray],
    sums: np.ndarray,
    terms: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    patients: np.ndarray,
) -> Update:
    """The first of `UPDATES` that fits no worse than the fullest, by a likelihood ratio test.

    `risk` turns the parent's `sums` into risks, and `terms` has a column for each coefficient that
    a refit may change. With repeated patients or censoring `weights`, each ratio is divided by Rao
    and Scott's design effect.
    """
    inputs = np.c_[sums, terms]
    centres, spreads = inputs.mean(axis=0), inputs.std(axis=0)
    spreads[spreads < 1e-12] = np.inf
    design = np.c_[np.ones(len(y)), (inputs - centres) / spreads]
    variances = np.r_[[_CALIBRATION_VARIANCE] * 2, [_TERM_VARIANCE] * terms.shape[1]]
    widths = [0, 1, 2, design.shape[1]]
    likelihoods = [_Binomial(risk, sums, design[:, :width], y, weights) for width in widths]
    fits = [np.zeros(0)]
    for likelihood, width in zip(likelihoods[1:], widths[1:], strict=True):
        start = np.pad(fits[-1], (0, width - len(fits[-1])))
        fits.append(fit_penalised(likelihood, variances[:width], start)[0])
    losses = [likelihood.loss(fit) for likelihood, fit in zip(likelihoods, fits, strict=True)]
    by_row = likelihoods[2].by_row(fits[2])
    sizes = [_freedom(design[:, :width], *by_row, patients) for width in widths]
    is_plain = (weights == 1).all() and len(np.unique(patients)) == len(patients)

    def is_enough(place: int) -> bool:
        freedom, expected = np.subtract(sizes[-1], sizes[place])
        if freedom < 1:
            return True
        effect = 1.0 if is_plain else max(expected / freedom, 1.0)
        return bool(chdtrc(freedom, max(2 * (losses[place] - losses[-1]) / effect, 0)) >= ALPHA)

    place = next(filter(is_enough, range(len(UPDATES))))
    fit = np.pad(fits[place], (0, widths[-1] - widths[place]))
    slopes = fit[1:] / spreads
    return Update(UPDATES[place], float(fit[0] - slopes @ centres), 1 + slopes[0], slopes[1:])


def _freedom(
    design: np.ndarray, gradients: np.ndarray, information: np.ndarray, patients: np.ndarray
) -> tuple[int, float]:
    """A design's degrees of freedom, and the likelihood ratio that they give by chance."""
    values, vectors = np.linalg.eigh((design.T * information) @ design)
    kept = values > 1e-9 * values.max(initial=0)
    pulls = np.zeros((patients.max() + 1, design.shape[1]))
    np.add.at(pulls, patients, design * gradients[:, None])
    return int(kept.sum()), float((np.square(pulls @ vectors[:, kept]) / values[kept]).sum())
