"""Whether any model is useful, which could be the best, and which to use."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from roughdx.analyses.comparison.performance import MODEL, TEST, ends, ranked, with_ends
from roughdx.evaluation.best import (
    adjusted_interval,
    could_be_best,
    gap_to_best,
    is_clearly_above,
    ordered_gaps,
)
from roughdx.evaluation.comparison import ALPHA
from roughdx.evaluation.estimates import Estimate, Estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.provenance.facts import Column, Row, Table

ONE_SIDED = f"{TEST}, one-sided at {ALPHA} with Dunnett's allowance for the number of models"
# The points of skill that a simpler model may give up. By AUC, two points are 0.01.
MARGIN = 2
CHOICE = {
    "score": Column("Ranked by", "name"),
    "metric": Column("Its key", "name"),
    "model": Column("Leading model", "model", "The best cross-validated {score}."),
    "models": Column("Models", "count", "Those compared, not counting the one with no skill."),
    "contenders": Column(
        "Models that could be the best",
        "count",
        "{contenders} of {models} score at least as well as a model that is clearly behind no "
        f"other, by {ONE_SIDED}.",
    ),
    "skilled": Column(
        "Useful models", "count", f"{{skilled}} of {{models}} beat no skill, by {ONE_SIDED}."
    ),
    "verdict": Column(
        "Any skill", "text", f"Whether any model is ahead of the prevalence alone, by {ONE_SIDED}."
    ),
    "ahead": Column(
        "Models ahead of the reference",
        "count",
        "Useful models that clearly beat the reference, with Holm's adjustment over the models.",
    ),
    "set_aside": Column(
        "Set aside as miscalibrated",
        "count",
        "Useful models that could be the best, but are clearly miscalibrated while another is not.",
    ),
    "shortlisted": Column(
        "Shortlisted models",
        "count",
        "Useful models that could be the best and were not set aside as miscalibrated. If any of "
        "them clearly beats the reference, only those that do.",
    ),
    "best_shortlisted": Column(
        "Best shortlisted model", "model", "The best {score} of the {shortlisted} shortlisted."
    ),
    "margin": Column(
        "Margin for simplicity",
        "count",
        "The points of skill that a simpler model may give up. It is the same for every study.",
    ),
    "recommended": Column(
        "Recommended model",
        "model",
        "The simplest shortlisted model within {margin} points of skill of {best_shortlisted}: by "
        "kind, then by the attributes needed, then with no genetic start, and then by {score}.",
    ),
}


def _standing(primary: str) -> dict[str, Column]:
    metric = METRICS[primary]
    return {
        "model": MODEL,
        "leader": MODEL,
        "skill": Column(
            "Skill", "percent", f"The share of the way from no skill to a perfect {metric.label}."
        ),
        **with_ends(
            "gain",
            Column("Ahead of no skill", metric.style, f"How much better its {metric.label} is."),
            f"Each end is a bound by {ONE_SIDED}.",
        ),
        "useful": Column("Against no skill", "text", f"By {ONE_SIDED}."),
        "gap": Column(
            "Behind the leader",
            metric.style,
            f"How much worse its {metric.label} is than {{leader}}'s.",
        ),
        "least": Column(
            "Behind by at least",
            metric.style,
            f"The lower bound of its gap to the truly best model, by {ONE_SIDED}. The bounds are "
            "then put in the order of the scores, so that a better score never has a higher one.",
        ),
        "most": Column(
            "Could be behind by",
            metric.style,
            f"The upper bound of its gap to the truly best model, by {ONE_SIDED}.",
        ),
        "verdict": Column(
            "Verdict",
            "text",
            f"It is clearly behind if another is clearly ahead of it, by {ONE_SIDED}, and no model "
            "with a worse score could be the best. So is any model that scores below the loser of "
            "a clear comparison with no skill.",
        ),
    }


def useful(merits: Mapping[str, Estimate]) -> list[str]:
    """Return the models that clearly beat the model with no skill."""
    rivals = len(merits) - 1
    return [
        name
        for name, estimate in merits.items()
        if is_clearly_above(estimate, merits[NO_SKILL], rivals)
    ]


def against_no_skill(merits: Mapping[str, Estimate], name: str) -> str:
    """Return the verdict on a model against the one with no skill."""
    model, no_skill, rivals = merits[name], merits[NO_SKILL], len(merits) - 1
    if is_clearly_above(model, no_skill, rivals):
        return "clearly better"
    return "clearly worse" if is_clearly_above(no_skill, model, rivals) else "not clearly better"


def skills(merits: Mapping[str, Estimate], primary: str) -> dict[str, float]:
    """Return each model's share of the way from no skill to a perfect score."""
    metric, no_skill = METRICS[primary], merits[NO_SKILL].value
    perfect = metric.highest if metric.higher_is_better else -metric.lowest
    return {name: (merits[name].value - no_skill) / (perfect - no_skill) for name in merits}


def shortlist(
    merits: Mapping[str, Estimate], miscalibrated: Collection[str] = (), ahead: Collection[str] = ()
) -> list[str]:
    """Return the useful models that could be the best, in the order of `merits`, the best first.

    If any of them is not `miscalibrated`, only those stay. Then, if any is `ahead` of the
    reference, only those stay. If no useful model could be the best, the best useful one stands in.
    """
    skilled, contenders = useful(merits), could_be_best(merits, NO_SKILL)
    names = [name for name in skilled if name in contenders] or skilled[:1]
    names = [name for name in names if name not in miscalibrated] or names
    return [name for name in names if name in ahead] or names


def recommended(
    names: Sequence[str], skill: Mapping[str, float], complexity: Mapping[str, Any]
) -> str | None:
    """Return the simplest of a shortlist that is within `MARGIN` of its best, or None if empty.

    The margin is fixed, so neither a small table nor an erratic model widens it. Of equally simple
    models, the one with the better score wins.
    """
    best = max((skill[name] for name in names), default=0)
    close = [name for name in names if 100 * (best - skill[name]) <= MARGIN]
    return min(close, key=lambda name: (complexity[name], -skill[name]), default=None)


def choice_tables(
    study: str,
    estimated: Estimates,
    primary: str,
    models: Mapping[str, Model],
    attributes: int,
    gains: list[Row],
    calibration: list[Row],
) -> list[Table]:
    """Return the leading and recommended models, each model's standing, and its description.

    `gains` are the comparisons with the reference, if the study has one. A row of `calibration`
    has a verdict if the model is clearly miscalibrated, and its caution quotes the same verdict.
    """
    merits = {name: merit(estimated[name], primary) for name in ranked(estimated, primary)}
    leader = next(name for name in merits if name != NO_SKILL)
    least, skill = ordered_gaps(merits, NO_SKILL), skills(merits, primary)
    contenders, skilled = could_be_best(merits, NO_SKILL), useful(merits)
    inputs = [f"model/{model}" for model in sorted(merits)]
    standing, choice = Table("standing", _standing(primary)), Table("leader", CHOICE)
    for name, estimate in merits.items():
        cells = {"model": name, "leader": leader, "gap": merits[leader].value - estimate.value}
        cells |= {"least": least[name], "most": gap_to_best(merits, name)[1], "skill": skill[name]}
        cells["verdict"] = "could be the best" if name in contenders else "clearly behind"
        if name != NO_SKILL:
            cells["gain"] = estimate.value - merits[NO_SKILL].value
            cells |= ends("gain", *adjusted_interval(estimate, merits[NO_SKILL], len(merits) - 1))
            cells["useful"] = against_no_skill(merits, name)
        uses = [f"{study}.{compared}.{primary}" for compared in (name, leader, NO_SKILL)]
        standing.add(f"{study}.{name}.behind", cells, inputs, uses)
    complexity = {name: model.complexity(attributes) for name, model in models.items()}
    cells = {"score": METRICS[primary].label, "metric": primary, "model": leader}
    cells |= {"models": len(merits) - 1, "skilled": len(skilled)}
    cells["contenders"] = len({*contenders} - {NO_SKILL})
    cells["verdict"] = f"{'A' if skilled else 'No'} model clearly beats no skill"
    ahead = {row["model"].value for row in gains if row["verdict"].value == "clearly better"}
    cells["ahead"] = len(ahead.intersection(skilled)) if gains else None
    faults = [row for row in calibration if "verdict" in row]
    if names := shortlist(merits, {row["model"].value for row in faults}, ahead):
        cells["recommended"] = recommended(names, skill, complexity)
        cells |= {"shortlisted": len(names), "best_shortlisted": names[0], "margin": MARGIN}
        cells["set_aside"] = len(shortlist(merits)) - len(
            shortlist(merits, {row["model"].value for row in faults})
        )
    choice.add(f"{study}.leader", cells, inputs, [row["verdict"].id for row in gains + faults])
    described = Table("models", {"model": MODEL, "about": Column("What it is", "text")})
    for name, model in models.items():
        described.add(
            f"{study}.{name}.kind", {"model": name, "about": model.about}, [f"model/{name}"]
        )
    return [choice, standing, described]
