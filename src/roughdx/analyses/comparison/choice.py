"""Whether any model is useful, which could be the best, and which to use."""

from collections.abc import Collection, Mapping
from typing import Any

from roughdx.analyses.comparison.performance import MODEL, TEST, ends, ranked, with_ends
from roughdx.evaluation.best import adjusted_interval, could_be_best, gap_to_best, is_clearly_above
from roughdx.evaluation.comparison import ALPHA
from roughdx.evaluation.estimates import Estimate, Estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.provenance.facts import Column, Row, Table

ONE_SIDED = f"{TEST}, one-sided at {ALPHA} with Dunnett's allowance for the number of models"
CHOICE = {
    "score": Column("Ranked by", "name"),
    "metric": Column("Its key", "name"),
    "model": Column("Leading model", "model", "The best cross-validated {score}."),
    "models": Column("Models", "count", "Those compared, not counting the one with no skill."),
    "contenders": Column(
        "Models that could be the best",
        "count",
        f"{{contenders}} of {{models}} are clearly behind no other, by {ONE_SIDED}.",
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
    "recommended": Column(
        "Recommended model",
        "model",
        "The simplest of those that could be the best and clearly beat no skill and, if any does, "
        "the reference: by kind, then by the attributes needed, then by tuning, and then by "
        "{score}.",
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
            f"The lower bound of its gap to the truly best model, by {ONE_SIDED}.",
        ),
        "most": Column(
            "Could be behind by",
            metric.style,
            f"The upper bound of its gap to the truly best model, by {ONE_SIDED}.",
        ),
        "verdict": Column("Verdict", "text", f"Whether another is clearly ahead, by {ONE_SIDED}."),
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


def recommended(
    merits: Mapping[str, Estimate], complexity: Mapping[str, Any], ahead: Collection[str] = ()
) -> str | None:
    """Return the simplest model that could be the best, or None if no model is useful.

    `merits` are in order, the best first. The models `ahead` clearly beat the reference. A model
    may be a contender only because it is erratic, so it must also beat no skill, and the reference
    if any useful model does. If no contender does, the best of those that do is returned.
    """
    skilled, contenders = useful(merits), could_be_best(merits)
    eligible = [name for name in skilled if name in ahead] or skilled
    both = [name for name in eligible if name in contenders] or eligible[:1]
    return min(both, key=lambda name: complexity[name], default=None)


def choice_tables(
    study: str,
    estimated: Estimates,
    primary: str,
    models: Mapping[str, Model],
    attributes: int,
    gains: list[Row],
) -> list[Table]:
    """Return the leading and recommended models, each model's standing, and its description.

    `gains` are the comparisons with the reference, if the study has one.
    """
    metric = METRICS[primary]
    merits = {name: merit(estimated[name], primary) for name in ranked(estimated, primary)}
    leader = next(name for name in merits if name != NO_SKILL)
    contenders, skilled = could_be_best(merits), useful(merits)
    perfect = metric.highest if metric.higher_is_better else -metric.lowest
    inputs, no_skill_score = [f"model/{model}" for model in sorted(merits)], merits[NO_SKILL].value
    standing, choice = Table("standing", _standing(primary)), Table("leader", CHOICE)
    for name, estimate in merits.items():
        cells = {"model": name, "leader": leader, "gap": merits[leader].value - estimate.value}
        cells["least"], cells["most"] = gap_to_best(merits, name)
        cells |= {"skill": (estimate.value - no_skill_score) / (perfect - no_skill_score)}
        cells["verdict"] = "could be the best" if name in contenders else "clearly behind"
        if name != NO_SKILL:
            cells["gain"] = estimate.value - no_skill_score
            cells |= ends("gain", *adjusted_interval(estimate, merits[NO_SKILL], len(merits) - 1))
            cells["useful"] = against_no_skill(merits, name)
        uses = [f"{study}.{compared}.{primary}" for compared in (name, leader, NO_SKILL)]
        standing.add(f"{study}.{name}.behind", cells, inputs, uses)
    complexity = {name: model.complexity(attributes) for name, model in models.items()}
    cells = {"score": metric.label, "metric": primary, "model": leader, "models": len(merits) - 1}
    cells |= {"contenders": len({*contenders} - {NO_SKILL}), "skilled": len(skilled)}
    cells["verdict"] = f"{'A' if skilled else 'No'} model clearly beats no skill"
    ahead = {row["model"].value for row in gains if row["verdict"].value == "clearly better"}
    cells["ahead"] = len(ahead.intersection(skilled)) if gains else None
    cells["recommended"] = recommended(merits, complexity, ahead)
    choice.add(f"{study}.leader", cells, inputs, [row["verdict"].id for row in gains])
    described = Table("models", {"model": MODEL, "about": Column("What it is", "text")})
    for name, model in models.items():
        described.add(
            f"{study}.{name}.kind", {"model": name, "about": model.about}, [f"model/{name}"]
        )
    return [choice, standing, described]
