"""Riley's minimum sample size for developing a model, beside the study's own."""

from dataclasses import replace
from math import ceil, log
from typing import Any

import numpy as np

from roughdx.analyses.cohort.timed_size import cox_gains, largest_timed_r2, patients_for_precision
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.evaluation.calibration import SUREST
from roughdx.evaluation.comparison import patient_variance
from roughdx.evaluation.metrics.metric import ratio_influence
from roughdx.evaluation.outcome import outcome_of
from roughdx.methods.logistic import NarrowLogistic
from roughdx.models.preparation import Preparer
from roughdx.provenance.facts import Column, Table

SHRINKAGE, OPTIMISM, MARGIN = 0.9, 0.05, 0.05
# The share of the largest possible R² that is assumed where nothing more is known.
ASSUMED_R2_SHARE = 0.15
# With fewer patients the fit says little, and the study is too small whatever its R².
FEWEST_PER_PARAMETER = 5
# The inverse of a ridge penalty that only keeps the coefficients finite.
WEAK_PENALTY = 100
COLUMNS = {
    "truth": Column("Class", "name"),
    "patients": Column("Patients", "count", "Independent groups of cases."),
    "events": Column("Patients in that class", "count", "Those with a case of {truth}."),
    "prevalence": Column("Prevalence", "percent", "The share of cases that are {truth}."),
    "parameters": Column(
        "Candidate parameters",
        "count",
        "One for a number, and one less than its levels for a category.",
    ),
    "r2": Column("Cox–Snell R²", "number", "It is {source}."),
    "source": Column("Source of the R²", "text"),
    "shrinkage": Column("For little overfitting", "count", f"For a shrinkage of {SHRINKAGE}."),
    "optimism": Column("For little optimism", "count", f"Of {OPTIMISM} in Nagelkerke's R²."),
    "precision": Column("For a precise overall risk", "count", f"To within {MARGIN}."),
    "needed": Column(
        "Patients needed",
        "count",
        "The largest of Riley's three criteria for a logistic model, with {parameters} parameters, "
        "a prevalence of {prevalence} and an R² of {r2}. Flexible models need more.",
    ),
    "needed_least": Column(
        "Patients needed, at least",
        "count",
        "At the upper end of the 95% interval of an estimated R².",
    ),
    "needed_most": Column(
        "Patients needed, at most",
        "count",
        "At the lower end of the 95% interval of an estimated R².",
    ),
    "verdict": Column(
        "Sample size",
        "text",
        "{patients} patients are too few below {needed_least}, enough from {needed_most}, and "
        "borderline in between.",
    ),
}
TIMED_COLUMNS = COLUMNS | {
    "events": Column("Patients with the event", "count", "Seen to have {truth} by the horizon."),
    "prevalence": Column("Share with the event", "percent", "As seen by the horizon."),
    "rate": Column("Event rate", "score", "Events for each unit of follow-up, up to the horizon."),
    "mean_time": Column("Mean follow-up", "ratio", "With each time cut at the horizon."),
    "needed": replace(
        COLUMNS["needed"],
        definition="The largest of Riley's three criteria for a time to an event, with "
        "{parameters} parameters, an event rate of {rate}, a mean follow-up of {mean_time} and an "
        "R² of {r2}. Flexible models need more.",
    ),
}


def largest_r2(prevalence: float) -> float:
    """Return the largest Cox–Snell R² that is possible at this prevalence."""
    return 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2


def criteria(r2: float, parameters: int, prevalence: float) -> dict[str, int]:
    """Return the patients that each of Riley's three criteria asks for.

    >>> criteria(0.288, 24, 0.174)
    {'shrinkage': 623, 'optimism': 662, 'precision': 221}
    """
    precision = ceil((1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence))
    return _against_overfitting(r2, parameters, largest_r2(prevalence)) | {"precision": precision}


def timed_criteria(
    r2: float, parameters: int, rate: float, mean_time: float, horizon: float
) -> dict[str, int]:
    """Return the patients that each of Riley's three criteria for a time to an event asks for.

    >>> timed_criteria(0.051, 30, 0.065, 2.07, 2)
    {'shrinkage': 5143, 'optimism': 1039, 'precision': 158}
    """
    sizes = _against_overfitting(r2, parameters, largest_timed_r2(rate * mean_time))
    return sizes | {"precision": patients_for_precision(rate, mean_time, horizon, MARGIN)}


def _against_overfitting(r2: float, parameters: int, largest: float) -> dict[str, int]:
    def patients(shrinkage: float) -> int:
        # With a class of nearly half and all but perfect risks, the logarithm would have no value.
        return ceil(parameters / ((shrinkage - 1) * log(max(1 - r2 / shrinkage, 1e-9))))

    return {"shrinkage": patients(SHRINKAGE), "optimism": patients(r2 / (r2 + OPTIMISM * largest))}


def logistic_gains(inputs: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Each row's part of the likelihood ratio χ² of a logistic regression on `inputs`."""
    risk = NarrowLogistic(WEAK_PENALTY).fit(inputs, positive).predict_proba(inputs)
    fitted, share = np.where(positive, risk[:, 1], risk[:, 0]).clip(SUREST), positive.mean()
    return 2 * np.log(fitted / np.where(positive, share, 1 - share))


def adjusted_r2(gains: np.ndarray, groups: np.ndarray, parameters: int) -> np.ndarray:
    """The Cox–Snell R² from the rows' parts of a model's χ², then the ends of its 95% interval.

    Each is shrunk by van Houwelingen's factor, 1 - parameters / χ², in which a patient counts once.
    """
    patients = np.unique(groups, return_inverse=True)[1]
    error = np.sqrt(patient_variance(np.bincount(patients, ratio_influence(gains))))
    gain = (gains.mean() + 1.96 * error * np.array([0, -1, 1])).clip(1e-12)
    shrinkage = (1 - parameters / (gain * (patients.max() + 1))).clip(0)
    return shrinkage * (1 - np.exp(-gain))


def sample_size_table(study: str, cases: Cases, expected: float | None) -> Table:
    """Compare the number of patients with Riley's minimum.

    With more than two classes, the minimum is that of the class that needs most against the rest.
    """
    parameters = max(cases.inputs - len(cases.categorical), 1)
    patients, inputs = len(np.unique(cases.groups)), None
    if expected is None and patients >= FEWEST_PER_PARAMETER * parameters:
        inputs = Preparer(cases.categorical).fit(cases.X, cases.y).transform(cases.X)
    by_class = [
        _class_cells(cases, label, parameters, inputs, expected)
        for label in outcome_of(cases).scored
    ]
    cells = max(by_class, key=lambda cells: cells["needed"])
    least, most = (max(cells[end] for cells in by_class) for end in ("needed_least", "needed_most"))
    verdict = (
        "too small" if patients < least else "borderline" if patients < most else "large enough"
    )
    cells |= {"needed_least": least, "needed_most": most, "verdict": verdict}
    table = Table("sample_size", TIMED_COLUMNS if cases.follow_up else COLUMNS)
    table.add(
        f"{study}.data.size", cells | {"patients": patients, "parameters": parameters}, ["cases"]
    )
    return table


def _exposure(follow_up: FollowUp) -> dict[str, float]:
    """The rate of the event and the mean follow-up, both up to the horizon."""
    mean_time = float(np.minimum(follow_up.time, follow_up.horizon).mean())
    return {"rate": float(follow_up.event.mean()) / mean_time, "mean_time": mean_time}


def _class_cells(
    cases: Cases, label: int, parameters: int, inputs: np.ndarray | None, expected: float | None
) -> dict[str, Any]:
    """Apply the criteria to one class, with an R² that is `expected`, estimated or assumed."""
    positive = cases.y == label
    share = float(positive.mean())
    follow_up, regression = cases.follow_up, "Cox" if cases.follow_up else "logistic"
    exposure = _exposure(follow_up) if follow_up else {}
    most = largest_timed_r2(share) if follow_up else largest_r2(share)
    assumed = ASSUMED_R2_SHARE * most

    def sizes_at(r2: float) -> dict[str, int]:
        if follow_up:
            return timed_criteria(r2, parameters, horizon=follow_up.horizon, **exposure)
        return criteria(r2, parameters, share)

    if expected:
        if expected >= most:
            raise RoughdxError(
                f"expected_r2: at this prevalence a Cox–Snell R² is below {most:.3f}."
            )
        estimates, source = np.full(3, expected), "the one that the settings expect"
    elif inputs is None:
        estimates = np.full(3, assumed)
        source = "the customary assumption, since there are too few patients to estimate one"
    else:
        gains = (
            cox_gains(inputs, follow_up, WEAK_PENALTY)
            if follow_up
            else logistic_gains(inputs, positive)
        )
        estimates = adjusted_r2(gains, cases.groups, parameters).clip(assumed, most)
        source = (
            f"that of a plain {regression} regression on all the cases, shrunk for overfitting"
            if estimates[0] > assumed
            else f"the customary assumption, since a plain {regression} regression's is lower"
        )
    r2, low, high = estimates.round(4).tolist()
    sizes = sizes_at(r2)
    return (
        sizes
        | exposure
        | {
            "truth": cases.classes[label],
            "events": len(np.unique(cases.groups[positive])),
            "prevalence": share,
            "r2": r2,
            "source": source,
            "needed": max(sizes.values()),
            "needed_least": max(sizes_at(high).values()),
            "needed_most": max(sizes_at(low).values()),
        }
    )
