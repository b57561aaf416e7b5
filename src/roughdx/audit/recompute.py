"""Recompute every metric from the saved predictions with scikit-learn, not with our own code."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import bisect
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.preprocessing import normalize

from roughdx.analyses.comparison.curves import QUANTILES
from roughdx.audit import follow_up
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.calibration import SUREST
from roughdx.evaluation.calibration_curve import LEAST_VARIANCE
from roughdx.evaluation.designs import PRIMARIES
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import TimedOutcome
from roughdx.evaluation.predictions import Predictions
from roughdx.methods.logistic import newton_logistic
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Fact, Row

Cells = dict[str, Any]


def _excess(shift: float, odds: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> float:
    return (weights * (positive - expit(shift + odds))).sum()


class Rescored:
    """One model's predictions, as the cells that each table of facts should have.

    `stated` gives the value of another fact.
    """

    def __init__(self, predictions: Predictions, stated: Callable[[str], Any]):
        self.all, self.stated = predictions, stated
        self.repeats = list(predictions.by("repeat"))
        self.labels = list(range(predictions.scores.shape[1]))
        self.scored = [1] if len(self.labels) == 2 else self.labels

    def _matrix(self, predictions: Predictions) -> np.ndarray:
        return metrics.confusion_matrix(
            predictions.truth,
            predictions.predicted,
            labels=self.labels,
            sample_weight=predictions.weights,
        )

    @cached_property
    def matrix(self) -> np.ndarray:
        return self._matrix(self.all)

    def _rates(self, predictions: Predictions) -> Cells:
        return {name: metric.check(metrics, predictions.arrays) for name, metric in METRICS.items()}

    @staticmethod
    def _counts(matrix: np.ndarray) -> Cells:
        cells = {"predictions": matrix.sum(), "correct": matrix.trace()}
        if len(matrix) == 2:
            (tn, false_positives), (missed, tp) = matrix
            cells |= {"cleared": tn, "false_alarms": false_positives, "missed": missed, "found": tp}
            cells |= {"positives": tp + missed, "negatives": tn + false_positives}
            cells["called"] = tp + false_positives
        return cells

    def performance(self, row: Row) -> Cells:
        by_repeat = list(map(self._rates, self.repeats))
        means = {name: np.nanmean([rates[name] for rates in by_repeat]) for name in by_repeat[0]}
        if len(self.labels) == 2:
            ratios = metrics.class_likelihood_ratios(
                self.all.truth, self.all.predicted, sample_weight=self.all.weights
            )
            means |= dict(zip(("lr_positive", "lr_negative"), ratios, strict=True))
        return means | self._counts(self.matrix)

    def folds(self, row: Row) -> Cells:
        return {name: METRICS[name].check(metrics, self.all.arrays) for name in PRIMARIES}

    def repeat_scores(self, row: Row) -> Cells:
        arrays = self.repeats[int(row.id.rpartition(".")[2]) - 1].arrays
        return {name: METRICS[name].check(metrics, arrays) for name in PRIMARIES}

    def subgroups(self, row: Row) -> Cells:
        rates, by_class = self.performance(row), [self._line(row, label) for label in self.scored]
        names = ["brier", "slope"]
        if len(self.labels) == 2:
            names.append("intercept")
        kept = {name: rates[name] for name in ("auc", "sensitivity", "specificity")}
        return kept | {name: np.mean([cells[name] for cells in by_class]) for name in names}

    def sites(self, row: Row) -> Cells:
        return self.subgroups(row) | {"cases": len(self.all.frame)}

    def risks(self, row: Row) -> Cells:
        label = int(row.id.rpartition(".")[2]) - 1
        risks = self.all.frame.filter(truth=label)[f"score_{1 if len(self.labels) == 2 else label}"]
        return {name: risks.quantile(share, "linear") for name, share in QUANTILES.items()}

    @cached_property
    def _precisions(self) -> list[tuple[np.ndarray, ...]]:
        return [
            metrics.precision_recall_curve(
                repeat.truth == k, repeat.scores[:, k], sample_weight=repeat.weights
            )[:2]
            for repeat in self.repeats
            for k in self.scored
        ]

    def precision_recall(self, row: Row) -> Cells:
        least = row["sensitivity"].value - 1e-9
        return {
            "precision": np.mean(
                [right[sensitivity >= least][-1] for right, sensitivity in self._precisions]
            )
        }

    def networks(self, row: Row) -> Cells:
        return {"accuracy": self._accuracies.mean(), "correct": self.matrix.trace()}

    def holdout(self, row: Row) -> Cells:
        return self._rates(self.repeats[0]) | self._counts(self._matrix(self.repeats[0]))

    def confusion(self, row: Row) -> Cells:
        truth, call = (int(number) - 1 for number in row.id.split(".")[-2:])
        count = self.matrix[truth, call]
        return {"count": count, "cases": count / len(self.repeats)}

    def per_class(self, row: Row) -> Cells:
        label = int(row.id.rpartition(".")[2]) - 1
        positive, called = self.all.truth == label, self.all.predicted == label
        return {
            "sensitivity": metrics.recall_score(positive, called),
            "specificity": metrics.recall_score(~positive, ~called),
        }

    @cached_property
    def _curves(self) -> list[tuple[np.ndarray, ...]]:
        return [
            metrics.roc_curve(
                repeat.truth == k,
                repeat.scores[:, k],
                sample_weight=repeat.weights,
                drop_intermediate=False,
            )[:2]
            for repeat in self.repeats
            for k in self.scored
        ]

    def roc(self, row: Row) -> Cells:
        rate = row["false_positive_rate"].value
        return {"sensitivity": np.mean([np.interp(rate, x, y) for x, y in self._curves])}

    @cached_property
    def _accuracies(self) -> np.ndarray:
        return np.array(
            [
                metrics.accuracy_score(repeat.truth, repeat.predicted, sample_weight=repeat.weights)
                for repeat in self.repeats
            ]
        )

    def holdout_spread(self, row: Row) -> Cells:
        scores = self._accuracies
        return {"mean": scores.mean(), "worst": scores.min(), "best": scores.max()}

    def holdout_histogram(self, row: Row) -> Cells:
        return {"count": np.isclose(self._accuracies.round(4), row["accuracy"].value).sum()}

    def threshold(self, row: Row) -> Cells:
        thresholds = self.all.frame["threshold"]
        ends = {"lowest": thresholds.min(), "highest": thresholds.max()} if "final" in row else {}
        return self.performance(row) | ends

    def calls(self, row: Row) -> Cells:
        cases = len(self.repeats[0].truth)

        def whole(count: float, cases: float) -> float:
            count = round(count, 7)
            return count if count in (0, cases) else max(min(np.floor(count + 0.5), cases - 1), 1)

        if len(self.labels) > 2:
            wrong = (self.matrix.sum() - self.matrix.trace()) / len(self.repeats)
            return {"cases": cases, "wrong": whole(wrong, cases)}
        positives = np.floor(cases * self.matrix[1].sum() / self.matrix.sum() + 0.5)
        negatives, rates = cases - positives, normalize(self.matrix, "l1")
        missed = whole(rates[1, 0] * positives, positives)
        false_alarms = whole(rates[0, 1] * negatives, negatives)
        least = row["benchmark"].value - 1e-9
        alarm_rates = [
            false_positives[np.argmax(sensitivity >= least)]
            for false_positives, sensitivity in self._curves
        ]
        return {
            "cases": positives + negatives,
            "wrong": missed + false_alarms,
            "positives": positives,
            "missed": missed,
            "negatives": negatives,
            "false_alarms": false_alarms,
            "benchmark_specificity": 1 - np.mean(alarm_rates) if positives else np.nan,
        }

    def predictive(self, row: Row) -> Cells:
        """Recompute the predictive values, as precisions weighted to the stated prevalence."""
        truth, called = self.all.truth, self.all.predicted
        prevalence = self.stated(row.saved["uses"][0])
        share = np.average(truth, weights=self.all.weights)
        weights = self.all.weights * np.where(
            truth, prevalence / share, (1 - prevalence) / (1 - share)
        )
        npv, ppv = metrics.precision_score(
            truth, called, average=None, sample_weight=weights, zero_division=np.nan
        )
        return {"ppv": ppv, "npv": npv}

    def calibration(self, row: Row) -> Cells:
        label = int(row.id.rpartition(".")[2]) - 1
        cells = self._line(row, label)
        if "observed_expected" in row:
            ratios = [
                np.average(repeat.truth == label, weights=repeat.weights)
                / repeat.scores[:, label].mean()
                for repeat in self.repeats
            ]
            cells["observed_expected"] = np.mean(ratios)
        if "ici" in row:
            points = [self._curve_point(f"{row.id}.bin.1")]
            while self.stated(f"{row.id}.bin.{len(points)}.end") < 1:
                points.append(self._curve_point(f"{row.id}.bin.{len(points) + 1}"))
            observed, expected, share = (
                [point[name] for point in points] for name in ("observed", "expected", "share")
            )
            cells["ici"] = metrics.mean_absolute_error(observed, expected, sample_weight=share)
        return cells

    def _line(self, row: Row, label: int) -> Cells:
        by_repeat, has_slope = [], "slope" in row or "horizon_slope" in row
        for repeat in self.repeats:
            positive, probability = repeat.truth == label, repeat.scores[:, label]
            odds = logit(probability.clip(SUREST, 1 - SUREST))
            fit = newton_logistic(np.inf, tol=1e-12).set_params(max_iter=1000)
            weights = repeat.weights
            slope = fit.fit(odds[:, None], positive, weights).coef_.item() if has_slope else np.nan
            shift = bisect(_excess, -60, 60, args=(odds, positive, weights))
            brier = metrics.brier_score_loss(positive, probability, sample_weight=weights)
            by_repeat.append((brier, slope, shift))
        return dict(zip(("brier", "slope", "intercept"), np.mean(by_repeat, axis=0), strict=True))

    def calibration_curve(self, row: Row) -> Cells:
        # An earlier release's ledger has plain bins, with no reach.
        cells = self._curve_point(row.id) if "reach" in row else {}
        return {name: value for name, value in cells.items() if name in row}

    def _curve_point(self, id: str) -> Cells:
        """Refit a point of the calibration curve, given its bin and its reach."""
        label = int(id.split(".")[-3]) - 1
        start, end, reach = (self.stated(f"{id}.{name}") for name in ("start", "end", "reach"))
        positive, risk = self.all.truth == label, self.all.scores[:, label]
        if self.stated(f"{id}.model") == NO_SKILL:
            risk = np.full_like(risk, risk.mean())
        inside = (risk >= start) & ((risk < end) | (end == 1))
        weights = self.all.weights
        offset = risk - (expected := np.average(risk[inside], weights=weights[inside]))
        tricube = weights * (1 - np.abs(offset / reach).clip(max=1) ** 3) ** 3
        degree = int(np.cov(offset, aweights=tricube, ddof=0) >= LEAST_VARIANCE)
        excess = np.polyfit(offset, positive - risk, degree, w=np.sqrt(tricube))[-1]
        observed = np.clip(expected + excess, 0, 1)
        share = np.average(inside, weights=weights)
        return {"share": share, "expected": expected, "observed": observed}

    def decision(self, row: Row) -> Cells:
        risk = row["risk"].value
        treated = self.all.scores[:, 1] >= risk
        (_, false_positives), (_, true_positives) = metrics.confusion_matrix(
            self.all.truth, treated, normalize="all"
        )
        return {"benefit": true_positives - false_positives * risk / (1 - risk)}


class TimedRescored(Rescored):
    """Likewise for a study with follow-up. `outcome` is that of all the tested cases."""

    def __init__(
        self, predictions: Predictions, stated: Callable[[str], Any], outcome: TimedOutcome
    ):
        super().__init__(predictions, stated)
        self.outcome = outcome

    def _follow_up(self, lines: pl.DataFrame) -> FollowUp:
        time, status = (lines[name].to_numpy() for name in ("time", "status"))
        return FollowUp(time, status, self.outcome.follow_up.horizon)

    def _risk(self, lines: pl.DataFrame, time: float = np.inf) -> float:
        modelled = lines["weight"].to_numpy() if self.outcome.censoring.is_dependent else None
        return follow_up.incidence(self._follow_up(lines), modelled, time)

    def risks(self, row: Row) -> Cells:
        """Recompute the quantiles, where neighbours lie as far apart as their mean weight."""
        label = int(row.id.rpartition(".")[2]) - 1
        known = self.all.frame.filter(pl.col("weight") > 0, truth=label)
        lines = known.sort("score_1", maintain_order=True)
        places = lines["weight"].rolling_mean(2).fill_null(0).cum_sum()
        quantiles = np.interp(
            np.array([*QUANTILES.values()]) * places[-1], places, lines["score_1"]
        )
        return dict(zip(QUANTILES, quantiles, strict=True))

    def calibration(self, row: Row) -> Cells:
        cells = super().calibration(row)
        cells["scaled_brier"] = metrics.r2_score(
            self.all.truth, self.all.scores[:, 1], sample_weight=self.all.weights
        )
        if "horizon_slope" not in row:
            return cells
        slopes = [
            follow_up.hazard_slope(
                self._follow_up(repeat.frame),
                np.log(-np.log(1 - repeat.scores[:, 1].clip(SUREST, 1 - SUREST))),
            )
            for repeat in self.repeats
        ]
        return cells | {"horizon_slope": cells["slope"], "slope": np.mean(slopes)}

    def decision(self, row: Row) -> Cells:
        risk = row["risk"].value
        treated = self.all.frame.filter(pl.col("score_1") >= risk)
        found, share = self._risk(treated), len(treated) / len(self.all.frame)
        return {"benefit": share * (found - (1 - found) * risk / (1 - risk))}

    def _group(self, id: str) -> pl.DataFrame:
        start, end = (self.stated(f"{id}.{name}") for name in ("start", "end"))
        risk = pl.col("score_1")
        return self.repeats[0].frame.filter((risk >= start) & ((risk < end) | (end == 1)))

    def risk_groups(self, row: Row) -> Cells:
        lines = self._group(row.id)
        cells = {"cases": len(lines), "expected": lines["score_1"].mean()}
        return cells | ({"observed": self._risk(lines)} if "observed" in row else {})

    def incidence(self, row: Row) -> Cells:
        lines, time = self._group(row.id.rpartition(".time.")[0]), row["time"].value
        cells = {"incidence": self._risk(lines, time) if time else 0}
        return cells | ({"at_risk": (lines["time"] >= time).sum()} if "at_risk" in row else {})


def rescored_follow_up(outcome: TimedOutcome) -> Cells:
    return {"risk": outcome.shares[1], "median": follow_up.median_follow_up(outcome.follow_up)}


def rescored_classes(calls: pl.DataFrame) -> Cells:
    truth, called = calls["truth"].to_numpy(), calls["predicted"].to_numpy()
    weights = Predictions(calls).weights
    accuracy = metrics.accuracy_score(truth, called, sample_weight=weights)
    return {"accuracy": accuracy, "predictions": weights.sum()}


# The tables of facts that are recomputed, each by the method of its name.
RECOMPUTED = {
    method.__name__
    for method in (
        Rescored.performance,
        Rescored.confusion,
        Rescored.per_class,
        Rescored.roc,
        Rescored.precision_recall,
        Rescored.risks,
        Rescored.folds,
        Rescored.repeat_scores,
        Rescored.subgroups,
        Rescored.sites,
        Rescored.networks,
        Rescored.holdout,
        Rescored.holdout_spread,
        Rescored.holdout_histogram,
        Rescored.threshold,
        Rescored.calls,
        Rescored.predictive,
        Rescored.calibration,
        Rescored.calibration_curve,
        Rescored.decision,
        TimedRescored.risk_groups,
        TimedRescored.incidence,
    )
}


def _merits(facts: list[Fact]) -> list[float]:
    return [-fact.value if fact.column == "brier" else fact.value for fact in facts]


def _standing(uses: list[Fact]) -> Cells:
    model, leader, floor = _merits(uses)
    perfect = float(uses[0].column != "brier")
    cells = {"gap": leader - model, "skill": 1 - (perfect - model) / (perfect - floor)}
    return cells if uses[0].id == uses[2].id else cells | {"gain": model - floor}


def _gains(uses: list[Fact]) -> Cells:
    gains = np.subtract(_merits(uses[::2]), _merits(uses[1::2]))
    return {fact.column: gain for fact, gain in zip(uses[::2], gains, strict=True)}


# Differences of facts that are recomputed above, from the facts that each row uses.
DERIVED: dict[str, Callable[[list[Fact]], Cells]] = {
    "standing": _standing,
    "gains": _gains,
    "card_cost": _gains,
}
# These come from an iteration, which two solvers end in different places.
TOLERANCES = {"slope": 1e-5, "horizon_slope": 1e-5, "intercept": 1e-5}
