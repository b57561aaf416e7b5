"""The claims of the PCA ranking thesis."""

import numpy as np

from roughdx.analyses.claims.judging import Claim, Evidence, Quote, Untestable
from roughdx.evaluation.comparison import ALPHA
from roughdx.provenance.facts import Column, Row


def _pairs(evidence: Evidence) -> list[Row]:
    rows = evidence.rows("ranking_gaps")
    if not rows:
        raise Untestable("The study does not rank components by both variance and Fisher.")
    return rows


def _means(evidence: Evidence, column: str, about: Column) -> list[Quote]:
    """A column's mean over the classifiers: by variance, then by Fisher."""
    models = [row["model"].value for row in _pairs(evidence)]
    return [
        evidence.note(
            ranking,
            np.mean([evidence[f"ranking.{model}.{ranking}.{column}"].value for model in models]),
            about,
        )
        for ranking in ("variance", "fisher")
    ]


def fisher(evidence: Evidence) -> tuple[str, bool]:
    rows = _pairs(evidence)
    words = (
        f"{evidence.of(row, 'model')} {evidence.of(row, 'gap')} (p {evidence.of(row, 'p')})"
        for row in rows
    )
    holds = any(row["gap"].value > 0 and row["p"].value < ALPHA for row in rows)
    return f"Points of held-out accuracy over variance: {'; '.join(words)}.", holds


def steadier(evidence: Evidence) -> tuple[str, bool]:
    about = Column("SD between folds", "percent2", "The mean over the classifiers.")
    variance, fisher = _means(evidence, "sd", about)
    measured = f"Accuracy varies between folds by {variance}, against {fisher} with Fisher."
    return measured, variance.value < fisher.value


def cheaper(evidence: Evidence) -> tuple[str, bool]:
    about = Column("Components kept", "mean", "The mean over folds and classifiers.")
    variance, fisher = _means(evidence, "size", about)
    return (
        f"It keeps {variance} components, against {fisher} with Fisher.",
        variance.value <= fisher.value,
    )


CLAIMS = [
    Claim(
        "fisher",
        "Ranking by Fisher information sometimes beats ranking by variance.",
        f"It is ahead for at least one classifier, with a Holm-adjusted p below {ALPHA}.",
        fisher,
    ),
    Claim(
        "steadier",
        "Ranking by variance is steadier.",
        "Its accuracy has the smaller standard deviation between folds. No test is made.",
        steadier,
    ),
    Claim(
        "cheaper",
        "Ranking by variance is cheaper.",
        "It keeps no more components. It also saves one pass over the rows, which is slight "
        "beside the fits that both rankings need.",
        cheaper,
    ),
]
