"""Weights for censoring, and the test of whether it depends on the predictors or the site.

docs/time-to-event.md has the reasons.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.likeness import spread
from roughdx.data.tables.timed import FollowUp
from roughdx.methods.penalised import Hierarchy, fit_penalised, penalties_by_evidence
from roughdx.methods.survival.cox import Cox
from roughdx.methods.survival.incidence import Steps, at_risk, reverse_kaplan_meier

# Censoring clearly depends on something if the test's p is below this.
LEVEL = 0.01
# The source of a term that stands for a site. Any other's is the place of its attribute.
SITE = -1
FEWEST_CENSORED = 10
# The test and the coefficients use a sample of rows, so that every training split can afford them.
_MOST_ROWS, _MOST_CELLS, _ALWAYS_ROWS = 10_000, 2_000_000, 500
_MOST_TESTED_TOGETHER, _MOST_TERMS, _CENSORED_PER_TERM = 200, 40, 3
_MOST_DEVIATIONS, _PRIOR_VARIANCE, _PERIODS = 3, 0.1, 50


@dataclass(frozen=True)
class Censoring:
    """Whether censoring before the horizon clearly depends on anything, and on what.

    `p` is NaN if too few rows were censored to test. `attributes` has the places of those that are
    clear on their own, the clearest first. A dependence can be clear although no one of them is.
    """

    p: float = np.nan
    attributes: tuple[int, ...] = ()
    site: bool = False

    @property
    def is_dependent(self) -> bool:
        return self.p < LEVEL


def censoring_weights(cases: Cases, rows: np.ndarray) -> tuple[np.ndarray, Censoring]:
    """The inverse of each row's chance of being uncensored, or 0 if its outcome is unknown."""
    assert cases.follow_up is not None
    follow_up = cases.follow_up[rows]
    known, until = follow_up.known, np.minimum(follow_up.time, follow_up.horizon)
    weights = np.zeros(len(rows))
    weights[known] = 1 / reverse_kaplan_meier(until, known).before(until[known])
    most_rows = int(np.clip(_MOST_CELLS // cases.inputs, _ALWAYS_ROWS, _MOST_ROWS))
    sample = spread(len(rows), most_rows)
    patients = cases.groups[rows[sample]]
    if len(np.unique(patients[~known[sample]])) < FEWEST_CENSORED or not known.any():
        return weights, Censoring()
    terms = _Terms.learn(cases, rows[sample])
    design, order, censored = terms(cases, rows[sample]), _order(follow_up[sample]), ~known[sample]
    p, of_terms = _score_test(design, order, censored, patients)
    clearest = np.argsort(of_terms, kind="stable")
    clear = dict.fromkeys(terms.sources[clearest[of_terms[clearest] < LEVEL]].tolist())
    censoring = Censoring(p, tuple(source for source in clear if source != SITE), SITE in clear)
    if not censoring.is_dependent:
        return weights, censoring
    room = min(_MOST_TERMS, censored.sum() // _CENSORED_PER_TERM)
    if len(clearest) > room:
        # The best of many terms that mean nothing would only add noise to the weights.
        count = np.clip((of_terms < LEVEL).sum(), 1, room) if clear else room
        clearest = clearest[:count]
    kept = np.sort(clearest)
    coefficients = _fit(Cox(design[:, kept], order, censored), terms.sources[kept])
    log_hazards = terms.keeping(kept)(cases, rows) @ coefficients
    return _modelled_weights(log_hazards, follow_up), censoring


@dataclass(frozen=True)
class _Terms:
    """The columns that censoring may depend on: measurements, levels, missing cells and sites.

    `levels` has the level that a term marks, NaN if it marks a missing cell, and infinity if it is
    a measurement, which is standardised and clipped.
    """

    sources: np.ndarray
    levels: np.ndarray
    centres: np.ndarray
    scales: np.ndarray

    @classmethod
    def learn(cls, cases: Cases, rows: np.ndarray) -> "_Terms":
        assert cases.follow_up is not None
        X, site = cases.X[rows], cases.follow_up.site
        is_missing = np.isnan(X)
        pairs = [(at, np.inf) for at, levels in enumerate(cases.levels) if levels is None]
        categories = {at: X[~is_missing[:, at], at] for at in cases.categorical}
        for source, codes in (categories | ({} if site is None else {SITE: site[rows]})).items():
            levels = np.unique(codes)
            pairs += [(source, level) for level in (levels if len(levels) > 2 else levels[1:])]
        pairs += [(at, np.nan) for at in np.flatnonzero(is_missing.any(axis=0)).tolist()]
        sources, levels = np.array(pairs, dtype=float).reshape(-1, 2).T
        values = _unscaled(cases, rows, sources.astype(int), levels)
        is_seen = ~np.isnan(values)
        counts = np.maximum(is_seen.sum(axis=0), 1)
        for _ in range(2):  # The second round is free of a wild value's pull.
            centres = values.sum(axis=0, where=is_seen) / counts
            scales = np.sqrt(((values - centres) ** 2).sum(axis=0, where=is_seen) / counts)
            reach = _MOST_DEVIATIONS * scales
            values = values.clip(centres - reach, centres + reach)
        terms = cls(sources.astype(int), levels, centres, np.where(np.isinf(levels), scales, 0.5))
        return terms.keeping(np.flatnonzero(scales > 1e-9 * np.abs(centres)))

    def keeping(self, places: np.ndarray) -> "_Terms":
        return _Terms(*(values[places] for values in vars(self).values()))

    def __call__(self, cases: Cases, rows: np.ndarray) -> np.ndarray:
        scaled = (_unscaled(cases, rows, self.sources, self.levels) - self.centres) / self.scales
        scaled[np.isnan(scaled)] = 0
        return scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=scaled)


def _unscaled(
    cases: Cases, rows: np.ndarray, sources: np.ndarray, levels: np.ndarray
) -> np.ndarray:
    assert cases.follow_up is not None
    values = cases.X[rows][:, sources].astype(float, copy=False)
    if cases.follow_up.site is not None:
        values[:, sources == SITE] = cases.follow_up.site[rows, None]
    marks_level, marks_missing = np.isfinite(levels), np.isnan(levels)
    values[:, marks_level] = values[:, marks_level] == levels[marks_level]
    values[:, marks_missing] = np.isnan(values[:, marks_missing])
    return values


def _order(follow_up: FollowUp) -> np.ndarray:
    """Times as ranks, in which a censoring follows the events that it is tied with."""
    ranks = np.unique(np.minimum(follow_up.time, follow_up.horizon), return_inverse=True)[1]
    return 2 * ranks + ~follow_up.known


def _score_test(
    design: np.ndarray, order: np.ndarray, censored: np.ndarray, patients: np.ndarray
) -> tuple[float, np.ndarray]:
    """The adjusted p of any dependence, and each term's, by score tests of a Cox model.

    A term's variance is the larger of the model's and that between patients. Either alone is far
    too small for a rare level, and the model's also for patients with many rows.
    """
    if not (width := design.shape[1]):
        return 1.0, np.empty(0)
    times, counts = np.unique(order[censored], return_counts=True)
    expected = Steps(times, np.cumsum(counts / at_risk(order, times)), 0).at(order)
    centred = design - expected @ design / expected.sum()
    codes = np.unique(patients, return_inverse=True)[1]
    by_patient = csr_array((censored - expected, (codes, np.arange(len(codes))))) @ centred
    centred *= np.sqrt(expected)[:, None]
    modelled = (centred**2).sum(axis=0) + 1e-9
    squares = by_patient.sum(axis=0) ** 2 / np.maximum(modelled, (by_patient**2).sum(axis=0))
    alone, together = width * chdtrc(1, squares), 1.0
    if width <= _MOST_TESTED_TOGETHER:
        # Their sum is matched to a chi-square by its first three cumulants.
        correlations = centred.T @ centred / np.sqrt(np.outer(modelled, modelled))
        second, third = (correlations**2).sum(), (correlations @ correlations * correlations).sum()
        if third > 0:
            freedom = second**3 / third**2
            together = chdtrc(freedom, max((squares.sum() - width) * second / third + freedom, 0))
    # The two tests share the level. The last bits, in which CPUs differ, are dropped.
    adjusted = np.minimum(2 * np.r_[together, alone], 1).astype(np.float32).astype(float)
    return float(adjusted.min()), adjusted[1:]


def _fit(cox: Cox, sources: np.ndarray) -> np.ndarray:
    """The coefficients, with each attribute shrunk as far as the evidence for it is weak."""
    distinct, groups = np.unique(sources, return_inverse=True)
    hierarchy = Hierarchy(groups, np.zeros(len(distinct), dtype=int), np.array([_PRIOR_VARIANCE]))
    variances, _, start = penalties_by_evidence(cox, hierarchy, cox.start())
    return fit_penalised(cox, variances, start)[0]


def _modelled_weights(log_hazards: np.ndarray, follow_up: FollowUp) -> np.ndarray:
    """The weights by a Cox model of censoring, as in Robins and Finkelstein's weighted curve.

    The model says only how those at risk weigh against each other. In each period they share all
    the weight that is left, and a censored row hands its part to the rest. So no weight is lost
    where some kind of patient never reaches the horizon, which would inflate the risk.
    """
    rows = np.argsort(order := _order(follow_up), kind="stable")
    order, known, log_hazards = order[rows], follow_up.known[rows], log_hazards[rows]
    cox = Cox(log_hazards[:, None], order, ~known)
    baseline = Steps(cox.times, np.cumsum(cox.baseline_hazard(np.ones(1))), 0)
    # A period ends with a censoring, and the last one holds those who outlast them all.
    ends = np.searchsorted(order, cox.times[::-1][spread(len(cox.times), _PERIODS)], "right")
    size, hazards, weights = len(rows), np.exp(log_hazards), np.zeros(len(rows))
    log_cap, left = np.log(np.sqrt(size) * np.log(size) / 5), float(size)
    for start, end in pairwise(np.unique(np.r_[0, ends, size])):
        if not len(ended := start + np.flatnonzero(known[start:end])):
            continue
        so_far = baseline.before(order[ended[len(ended) // 2]]) * hazards[start:]
        parts = np.exp(np.minimum(so_far - so_far.min(), log_cap)).astype(np.float32).astype(float)
        remaining = parts[::-1].cumsum()[::-1]
        kept = np.where(known[start:end], 1, 1 - parts[: end - start] / remaining[: end - start])
        at = ended - start
        weights[ended] = parts[at] * (left / remaining[0]) / kept.cumprod()[at]
        left -= weights[ended].sum()
    return weights[np.argsort(rows)]
