"""A logistic regression in which each column may bend, and being missing may count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from roughdx.methods.networks.calibrated.inputs import RobustScale
from roughdx.methods.numerics.platt import memberships
from roughdx.methods.numerics.ridge import fit_ridge, with_ones

_PENALTIES = (300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
# A bend is scaled down, so the penalty asks more evidence for it than for a slope.
_BEND = 0.5
SEARCH_ROWS = 20_000


@dataclass(frozen=True)
class Terms:
    """Each column on a robust scale, indicators of missing cells, and the bends of `bent`."""

    scale: RobustScale
    bent: np.ndarray

    @classmethod
    def learn(cls, table: np.ndarray) -> "Terms":
        distinct = (np.diff(np.sort(table, axis=0), axis=0) > 0).sum(axis=0) + 1
        return cls(RobustScale.learn(table), np.flatnonzero(distinct > 2))

    @property
    def columns(self) -> np.ndarray:
        """The column from which each term is computed."""
        return np.r_[np.arange(len(self.scale.centre)), self.scale.flagged, self.bent]

    def __call__(self, table: np.ndarray) -> np.ndarray:
        plain = self.scale(table)
        return np.hstack([plain, _BEND * np.sqrt(0.25 + plain[:, self.bent] ** 2)])


def fit_by_evidence(
    terms: np.ndarray, targets: np.ndarray, weights: np.ndarray | float = 1
) -> np.ndarray:
    """The coefficients, intercept first, under the penalty that makes the targets likeliest.

    That is Laplace's approximation to the evidence, which needs no inner folds.
    """
    design, best, least = with_ones(terms), None, np.inf
    for penalty in _PENALTIES:
        coefficients, loss, curvature = fit_ridge(design, targets, penalty, weights, best)
        spent = np.linalg.slogdet(curvature)[1] - terms.shape[1] * np.log(penalty)
        if (surprise := round(float(loss + spent / 2), 6)) >= least:
            break
        best, least = coefficients, surprise
    assert best is not None
    return best


def chances(terms: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    return expit(terms @ coefficients[1:] + coefficients[0])


def search_rows(codes: np.ndarray) -> np.ndarray:
    """At most `SEARCH_ROWS` rows, with the classes in their proportions."""
    return np.argsort(codes, kind="stable")[:: 1 + (len(codes) - 1) // SEARCH_ROWS]


def promising(table: np.ndarray, codes: np.ndarray, most: int) -> np.ndarray:
    """The columns that tell most about the classes on their own, in the table's order."""
    if table.shape[1] <= most:
        return np.arange(table.shape[1])
    learnt, members = Terms.learn(table), memberships(codes, codes.max() + 1)
    terms, none = learnt(table), np.empty((len(table), 0))
    merits = sum(
        _gains(terms, none, member, np.full(len(member), member.mean())) for member in members
    )
    return np.sort(np.argsort(-np.bincount(learnt.columns, merits), kind="stable")[:most])


def forward(
    terms: np.ndarray,
    owners: np.ndarray,
    members: np.ndarray,
    sizes: Iterable[int],
    weights: np.ndarray | float = 1,
) -> Iterator[tuple[list[int], list[np.ndarray]]]:
    """At each size: the attributes in the order of choice, and a fit for each row of `members`.

    `owners` has each term's attribute.
    """
    chosen, merits = list[int](), np.zeros(owners.max() + 1)
    for size in sizes:
        merits[chosen] = -np.inf
        chosen = chosen + np.argsort(-merits, kind="stable")[: size - len(chosen)].tolist()
        kept = terms[:, np.isin(owners, chosen)]
        fits = [fit_by_evidence(kept, member, weights) for member in members]
        yield chosen, fits
        gains = (
            _gains(terms, kept, member, chances(kept, fit), weights)
            for member, fit in zip(members, fits, strict=True)
        )
        merits = np.bincount(owners, sum(gains))


def _gains(
    terms: np.ndarray,
    kept: np.ndarray,
    member: np.ndarray,
    risk: np.ndarray,
    weights: np.ndarray | float = 1,
) -> np.ndarray:
    """Each term's score statistic beside those `kept`, less what chance would give it."""
    weight, design = weights * risk * (1 - risk), with_ones(kept)
    shared = (design.T * weight) @ terms
    curvature = (design.T * weight) @ design + 1e-3 * np.eye(design.shape[1])
    information = weight @ terms**2 - (shared * np.linalg.solve(curvature, shared)).sum(axis=0)
    scores = (weights * (member - risk)) @ terms
    return ((scores**2 - information) / (information + 1)).round(7)
