"""The claims of the paper on GA-BP for ovarian cells."""

from typing import get_args

from roughdx.analyses.claims.judging import Claim, Evidence, Untestable
from roughdx.evaluation.comparison import ALPHA
from roughdx.models.sections import PaperTrainer
from roughdx.provenance.facts import Column

TRAINERS = get_args(PaperTrainer)


def ovarian(evidence: Evidence) -> tuple[str, bool]:
    raise Untestable(
        "The paper's images are private and it gives no figures. We claim nothing about them."
    )


def lower_error(evidence: Evidence) -> tuple[str, bool]:
    def helps(trainer: str) -> bool:
        ours, plain = (evidence[f"trainers.{trainer}.{start}.error"] for start in ("ga", "random"))
        return evidence[f"trainers.{trainer}.ga.p"].value < ALPHA and ours.value < plain.value

    helped = evidence.note(
        "helped",
        sum(map(helps, TRAINERS)),
        Column("Trainers helped", "count", "Those whose final error the GA start clearly lowers."),
    )
    tried = evidence.note("tried", len(TRAINERS), Column("Trainers", "count"))
    ours, plain = (evidence[f"trainers.momentum.{start}.error"] for start in ("ga", "random"))
    measured = (
        f"On this study's data, not the paper's, it clearly helps {helped} of {tried} trainers. "
        f"With momentum: {ours} against {plain}."
    )
    return measured, helped.value > tried.value / 2


CLAIMS = [
    Claim(
        "ovarian",
        "GA-BP diagnoses ovarian cells.",
        "Only the paper's images could test this.",
        ovarian,
    ),
    Claim(
        "error",
        "A GA start ends at a lower training error than BP alone.",
        f"It does so for most trainers, each with a Holm-adjusted p below {ALPHA}.",
        lower_error,
    ),
]
