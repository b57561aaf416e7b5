"""Riley's minimum sample size for developing a model, beside the study's own."""

from math import ceil, log
from typing import Any

import numpy as np

from roughdx.analyses.comparison.performance import MODEL
from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.evaluation.calibration import SUREST
from roughdx.evaluation.metrics.metric import scored_classes
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

SHRINKAGE, OPTIMISM, MARGIN = 0.9, 0.05, 0.05
# The share of the largest possible R² that is assumed where nothing more is known.
ASSUMED = 0.15
COLUMNS = {
    "model": MODEL,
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
    "verdict": Column("Sample size", "text", "Whether {patients} patients reach {needed}."),
}


def largest_r2(prevalence: float) -> float:
    return 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2


def criteria(r2: float, parameters: int, prevalence: float) -> dict[str, int]:
    """
    >>> criteria(0.288, 24, 0.174)
    {'shrinkage': 623, 'optimism': 662, 'precision': 221}
    """

    def patients(shrinkage: float) -> int:
        # With a class of nearly half and all but perfect risks, the logarithm would have no value.
        return ceil(parameters / ((shrinkage - 1) * log(max(1 - r2 / shrinkage, 1e-9))))

    return {
        "shrinkage": patients(SHRINKAGE),
        "optimism": patients(r2 / (r2 + OPTIMISM * largest_r2(prevalence))),
        "precision": ceil((1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence)),
    }


def sample_size_table(
    study: str, cases: Cases, leader: str, made: Predictions, expected: float | None
) -> Table:
    """With more than two classes, it is of the class that needs most against the rest."""
    parameters = max(cases.inputs - len(cases.categorical), 1)
    each: list[dict[str, Any]] = []
    for label in scored_classes(len(cases.classes)):
        share, risk = float((cases.y == label).mean()), made.scores[:, label]
        most = largest_r2(share)
        if expected and expected >= most:
            raise RoughdxError(
                f"expected_r2: at this prevalence a Cox–Snell R² is below {most:.3f}."
            )
        likelihood = np.log(np.where(made.truth == label, risk, 1 - risk).clip(SUREST)).mean()
        r2, source = expected, "the one that the settings expect"
        if r2 is None:
            r2, source = 1 - (1 - most) / np.exp(2 * likelihood), "the leading model's, held out"
            if r2 < ASSUMED * most:
                r2, source = (
                    ASSUMED * most,
                    "the customary assumption, since the leading model's is lower",
                )
        found = criteria(r2 := round(r2, 4), parameters, share)
        cells: dict[str, Any] = {
            "truth": cases.classes[label],
            "prevalence": share,
            "r2": r2,
            "source": source,
        }
        cells["events"] = len(np.unique(cases.groups[cases.y == label]))
        each.append(cells | found | {"needed": max(found.values())})
    cells, patients = max(each, key=lambda one: one["needed"]), len(np.unique(cases.groups))
    cells["verdict"] = "too small" if patients < cells["needed"] else "large enough"
    cells |= {"model": leader, "patients": patients, "parameters": parameters}
    table = Table("sample_size", COLUMNS)
    table.add(f"{study}.data.size", cells, ["cases", "scores"])
    return table
