"""Cox regression with curves, for the risk of an event by a horizon."""

from dataclasses import replace
from typing import Self

import numpy as np

from roughdx.data.tables.timed import FollowUp
from roughdx.methods.folds import group_codes
from roughdx.methods.penalised import fit_penalised, penalties_by_evidence
from roughdx.methods.survival.cause_specific import risk_by_horizon, time_steps
from roughdx.methods.survival.cox import Cox
from roughdx.models.splines.basis import Basis, Stated
from roughdx.models.splines.regression import SplineRegression, clustered, design_effect
from roughdx.models.splines.settings import UNPENALISED
from roughdx.privacy import is_few


class SplineCox(SplineRegression):
    """A Cox model of the event up to the horizon and, if events compete, another of those.

    The rows choose the penalties, and `c` divides them. Each sum of `formula_` is a log hazard
    ratio against a row of average hazard.
    """

    def __init__(
        self,
        stated: Stated | None = {},  # noqa: B006  Straight lines. It is never changed.
        categorical: tuple[int, ...] = (),
        c: float = 1.0,
    ):
        super().__init__(stated, categorical, c)

    def fit(
        self, X: np.ndarray, y: np.ndarray, follow_up: FollowUp, groups: np.ndarray | None = None
    ) -> Self:
        self.classes_, patients = np.arange(2), group_codes(groups, len(X))
        # In order of time, the sums over risk sets read the rows as they lie in memory.
        order, horizon = np.argsort(follow_up.time, kind="stable"), follow_up.horizon
        X, patients, time = X[order], patients[order], follow_up.time[order]
        status = np.where(time <= horizon, follow_up.status[order], 0)
        competitors = patients[status == 2]
        causes = [1, 2] if len(competitors) and not is_few(competitors) else [1]
        basis = self._basis(X, patients, len(causes))
        inputs = basis.inputs(X)
        likelihoods = [self._likelihood(inputs, time, status == at, patients) for at in causes]
        searched = [self._penalties(likelihood, basis) for likelihood in likelihoods]
        variances, freedom, starts = np.stack(searched, axis=1)
        if self.stated is None:
            kept = basis.worth_keeping(freedom.sum(axis=0))
            basis, inputs = basis.keeping(kept), inputs.compress(kept, axis=1)
            variances, starts = variances[:, kept], starts[:, kept]
        fits = []
        for likelihood, prior, start in zip(likelihoods, variances, starts, strict=True):
            likelihood.design = inputs
            fits.append(self._fit_cause(likelihood, prior, start, patients))
        slopes, covariances = map(np.array, zip(*fits, strict=True))
        self.largest_error_ = float(np.sqrt(covariances[0].diagonal().max(initial=0)))
        ends = time_steps(time, status, patients, horizon) if causes[1:] else [horizon]
        if len(competitors) and not causes[1:]:
            # An equation would describe these few. They stay in the baseline's count instead, as
            # patients who never have the event.
            likelihoods = [Cox(inputs, np.where(status == 2, horizon, time), status == 1)]
        baselines = (_baseline(*pair, ends) for pair in zip(likelihoods, slopes, strict=True))
        intercepts, baseline = map(np.array, zip(*baselines, strict=True))
        self._write_out(basis, intercepts, slopes, covariances)
        self.formula_ = replace(self.formula_, times=ends, baseline=baseline.T.tolist())
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        risk = risk_by_horizon(self.formula_.sums(X), np.array(self.formula_.baseline))
        return np.c_[1 - risk, risk]

    @property
    def _is_tuned(self) -> bool:
        return self.stated is None or self.c < UNPENALISED

    def _likelihood(
        self, inputs: np.ndarray, time: np.ndarray, event: np.ndarray, patients: np.ndarray
    ) -> Cox:
        """Repeated rows are weighted down, or the penalties would follow their noise."""
        likelihood = Cox(inputs, time, event)
        if not self._is_tuned or patients.max() + 1 == len(patients):
            return likelihood
        misses = likelihood.martingale_residuals(likelihood.start())
        weights = np.full(len(time), 1 / design_effect(misses[None], patients))
        return Cox(inputs, time, event, weights)

    def _penalties(self, likelihood: Cox, basis: Basis) -> tuple[np.ndarray, ...]:
        """Each input's prior variance, its degrees of freedom, and a start for its coefficient."""
        start = likelihood.start()
        if self._is_tuned and len(start):
            return penalties_by_evidence(likelihood, basis.hierarchy(1, 0), start)
        return start + 1, start + 1, start

    def _fit_cause(
        self, likelihood: Cox, variances: np.ndarray, start: np.ndarray, patients: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        if not len(start):
            return start, np.empty((0, 0))
        variances = variances * min(self.c, 1e8)
        slopes, covariance = fit_penalised(likelihood, variances, start)
        if not self._is_tuned and len(np.unique(patients)) < len(patients):
            covariance = clustered(
                covariance, likelihood.row_gradients(slopes), variances, patients
            )
        return slopes, covariance


def _baseline(likelihood: Cox, slopes: np.ndarray, ends: list[float]) -> tuple[float, np.ndarray]:
    """An intercept, and the cumulative hazard by each of `ends` of a row whose sum is then zero.

    That row has the hazard of all rows together by the last end. The row of mean inputs would not
    do: with strong effects, its risk is too near 0 or 1 to print.
    """
    hazard = np.r_[0, likelihood.baseline_hazard(slopes).cumsum()]
    overall = likelihood.baseline_hazard(likelihood.start()).sum()
    ratio = hazard[-1] / overall if hazard[-1] else 1.0
    return np.log(ratio), hazard[np.searchsorted(likelihood.times, ends, side="right")] / ratio
