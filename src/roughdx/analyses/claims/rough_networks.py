"""The claims of the survey of rough-set networks."""

from functools import partial

from roughdx.analyses.claims.judging import Claim, Evidence, Untestable
from roughdx.evaluation.comparison import ALPHA


def cheaper(model: str, cost: str, words: str, evidence: Evidence) -> tuple[str, bool]:
    gap, p = (evidence[f"networks.{model}.against.{name}"] for name in ("gap", "p"))
    baseline = evidence[f"networks.{model}.against.baseline"]
    ours, plain = (evidence[f"networks.{name}.{cost}"] for name in (model, baseline.value))
    measured = f"{ours} {words}, against {plain} for {baseline}. Accuracy {gap} points (p {p})."
    return measured, ours.value < plain.value and (gap.value >= 0 or p.value >= ALPHA)


def cited(evidence: Evidence) -> tuple[str, bool]:
    speed, gap = (evidence[f"networks.rs_bp.against.{name}"] for name in ("speed", "gap"))
    raise Untestable(
        "The figures are from a cited study, on other data. "
        f"Here RS-BP needs {speed} times less work, and its accuracy differs by {gap} points."
    )


NO_WORSE = "than the baseline, and is not clearly less accurate."
CLAIMS = [
    Claim(
        "inputs",
        "Fewer inputs cut the work of training.",
        f"RS-BP needs less work for the same epochs {NO_WORSE} Finding the reduct is not counted.",
        partial(cheaper, "rs_bp", "work", "million weight visits"),
    ),
    Claim(
        "hidden",
        "A reduct can drop hidden nodes.",
        f"The hidden-reduct network has fewer weights {NO_WORSE}",
        partial(cheaper, "hidden_reduct", "weights", "weights"),
    ),
    Claim(
        "speed",
        "Training is {speed} times faster, for under {error} more error.",
        "Only the cited study's data could test this.",
        cited,
    ),
]
