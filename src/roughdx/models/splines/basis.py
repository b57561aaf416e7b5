"""The terms of an equation with curves. They are learnt without the outcome, so any model can
use them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import block_diag

from roughdx.methods.penalised import Hierarchy
from roughdx.models.formula import Formula, Term
from roughdx.models.splines.placement import knots_of, limits_of, log_floor, log_shift
from roughdx.privacy import is_few

Stated = Mapping[int, list[float] | Literal["log"]]
SLOPE, BEND, MISSING = range(3)
# For each of those families, the variance of a coefficient before any row is seen.
_GUESSES = np.array([0.1, 0.01, 0.05])
_TELLING_COLUMNS = 10
# An indicator is scaled as if half the rows had it, so that a rare one is shrunk more.
_INDICATOR_SPREAD = 0.5
_DECAY = 0.5
# Below these degrees of freedom, a column's bends or its term for a gap only lengthen the equation.
_IDLE = 0.3


@dataclass(frozen=True)
class Block:
    """Terms of one column.

    `mixing` turns the centred terms into as many inputs, on which one penalty has one meaning. Each
    input has one of `families`. A bend is uncorrelated with the line, so a penalty on it leaves
    the slope alone. The line does not depend on the bends, so they can be dropped.
    """

    terms: list[Term]
    mixing: np.ndarray
    families: list[int]


@dataclass(frozen=True)
class Basis:
    """`formula` has the terms, without weights. The inputs are (terms - `centre`) @ `mixing`.

    `families` has each input's family, and an input belongs to the column of the term in its place.
    """

    formula: Formula
    centre: np.ndarray
    mixing: np.ndarray
    families: np.ndarray

    @property
    def columns(self) -> np.ndarray:
        return np.array([term.column for term in self.formula.terms], dtype=int)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        return (self.formula.design(X) - self.centre) @ self.mixing

    def hierarchy(self, outputs: int, free: int) -> Hierarchy:
        """For `outputs` sets of coefficients, each of which starts with `free` unpenalised ones."""
        keys, groups = np.unique(self.columns * len(_GUESSES) + self.families, return_inverse=True)
        groups = np.tile(np.r_[np.full(free, -1), groups], outputs)
        # Many columns together are not expected to tell more than a few do.
        guesses = _GUESSES * _TELLING_COLUMNS / max(len(np.unique(self.columns)), _TELLING_COLUMNS)
        return Hierarchy(groups, keys % len(_GUESSES), guesses)

    def worth_keeping(self, freedom: np.ndarray) -> np.ndarray:
        """Which inputs stay, given the degrees of freedom that a penalty has left to each."""
        kept = np.ones(len(freedom), dtype=bool)
        for family in BEND, MISSING:
            members = self.families == family
            columns = self.columns[members]
            kept[members] = np.bincount(columns, freedom[members])[columns].round(6) >= _IDLE
        return kept

    def keeping(self, kept: np.ndarray) -> "Basis":
        """Without some inputs and their terms, on which the other inputs must not depend."""
        terms = [term for term, stays in zip(self.formula.terms, kept, strict=True) if stays]
        formula = Formula(terms, self.formula.fill, limits=self.formula.limits)
        return Basis(formula, self.centre[kept], self.mixing[kept][:, kept], self.families[kept])


def learn_basis(
    X: np.ndarray,
    patients: np.ndarray,
    fill: np.ndarray,
    categorical: tuple[int, ...],
    stated: Stated | None,
    bends: bool = True,
) -> Basis:
    """The `stated` curves and straight lines, or without any, the terms of `splines: auto`.

    `X` has NaN for a missing cell, which counts as the column's `fill`.
    """
    blocks, limits = list[Block](), list[list[float | None]]()
    for column, cells in enumerate(np.ascontiguousarray(X.T)):
        missing = np.isnan(cells)
        known, values = cells[~missing], np.where(missing, fill[column], cells)
        ends: list[float | None] = [None, None]
        if not np.ptp(values):
            pass
        elif column in categorical:
            blocks.append(_levels(column, values, fill[column], stated is None))
        elif stated is not None:
            if stated.get(column) == "log":
                floor = log_floor(known)
                ends[0], values = floor, np.maximum(values, floor)
            blocks.append(_orthogonal(_stated_terms(column, stated), values, 1))
        elif len(np.unique(known)) <= 2:
            line, spread = Term(column, "value", None, []), np.ptp(values) * _INDICATOR_SPREAD
            blocks.append(Block([line], np.array([[1 / spread]]), [SLOPE]))
        else:
            terms = [Term(column, "value", None, [])]
            if found := limits_of(known, patients[~missing]):
                ends, values = list(found), values.clip(*found)
                terms = _curve_terms(column, known.clip(*found), patients[~missing], found[0])
            blocks.append(_orthogonal(terms if bends else terms[:1], values, _DECAY))
        limits.append(ends)
        if stated is None and _are_common(patients[missing], patients[~missing]):
            mixing = np.array([[1 / _INDICATOR_SPREAD]])
            blocks.append(Block([Term(column, "missing", None, [])], mixing, [MISSING]))
    formula = Formula(
        [term for block in blocks for term in block.terms], fill.tolist(), limits=limits
    )
    mixing = block_diag(np.empty((0, 0)), *(block.mixing for block in blocks))
    families = np.array([family for block in blocks for family in block.families], dtype=int)
    return Basis(formula, formula.design(X).mean(axis=0), mixing, families)


def _are_common(*sets_of_patients: np.ndarray) -> bool:
    return all(len(patients) and not is_few(patients) for patients in sets_of_patients)


def _levels(column: int, codes: np.ndarray, usual: float, is_auto: bool) -> Block:
    """Each level is set against the usual one, although the penalty treats all levels alike."""
    levels, counts = np.unique(codes, return_counts=True)
    shares, others = counts / len(codes), levels != usual
    variances = 1 / (
        np.full(len(levels), 2 * _INDICATOR_SPREAD**2) if is_auto else shares * (1 - shares)
    )
    contrasts = np.diag(variances[others]) + variances[~others].sum()
    terms = [Term(column, "is", level, []) for level in levels[others].tolist()]
    return Block(terms, np.linalg.cholesky(contrasts), [SLOPE] * len(terms))


def _cubics(column: int, knots: list[float], shift: float | None) -> list[Term]:
    return [Term(column, "cubic", knot, [], knots=knots, shift=shift) for knot in knots[:-2]]


def _stated_terms(column: int, stated: Stated) -> list[Term]:
    knots = stated.get(column, [])
    if isinstance(knots, str):
        return [Term(column, "log", None, [], shift=0.0)]
    return [Term(column, "value", None, []), *_cubics(column, knots, None)]


def _curve_terms(column: int, known: np.ndarray, patients: np.ndarray, lowest: float) -> list[Term]:
    """The line, which is that of the logarithm if the values are skewed, and then the bends."""
    line = Term(column, "value", None, [])
    distinct, counts = np.unique(known, return_counts=True)
    commonest = distinct[np.argsort(counts, kind="stable")[-2:]]
    if not _are_common(patients[~np.isin(known, commonest)]):  # A bend would describe a few.
        return [line]
    shift = log_shift(known, lowest)
    logarithm = [] if shift is None else [Term(column, "log", None, [], shift=shift)]
    knots = sorted({max(knot, lowest) for knot in knots_of(known)})
    return [*logarithm, line, *_cubics(column, knots, shift)]


def _orthogonal(terms: list[Term], values: np.ndarray, decay: float) -> Block:
    """Standardise each term, less what the earlier ones explain, and drop any that adds nothing.

    Each bend is `decay` times the size of the one before, so the penalty holds it more firmly.
    """
    kept, inputs, mixing = list[Term](), np.empty((0, len(values))), np.zeros((len(terms),) * 2)
    for term in terms:
        raw = term.of(values, np.isnan(values))
        centred = raw - raw.mean()
        explained = inputs @ centred / len(values)
        rest = centred - explained @ inputs
        if (spread := rest.std()) > 1e-6 * centred.std() and np.ptp(raw):
            place = len(kept)
            mixing[:, place] = -mixing[:, :place] @ explained / spread
            mixing[place, place] = 1 / spread
            kept, inputs = [*kept, term], np.vstack([inputs, rest / spread])
    places = np.arange(len(kept))
    mixing = mixing[: len(kept), : len(kept)] * float(decay) ** np.maximum(places - 1, 0)
    return Block(kept, mixing, [BEND if place else SLOPE for place in places])
