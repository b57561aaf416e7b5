"""Whether a change helped: each model of two runs, paired from their facts alone."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from roughdx.analyses.comparison.censoring import DEPENDS
from roughdx.analyses.comparison.fold_scores import published_difference
from roughdx.audit.artifacts import cleaning_step
from roughdx.audit.changes import changes_between
from roughdx.evaluation.comparison import ALPHA, Difference
from roughdx.evaluation.metrics import METRICS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.external_sets import set_names, suffix
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import lineage

# A difference is of no account within this share of the way from no skill to a perfect score.
MARGIN = 0.02
# The calls have moved if a rate has changed by more than this.
RATE_MARGIN = 0.02
RATES = ("sensitivity", "specificity")
# Two runs are paired only if they share these.
SHARED = ("data", "classes", "folds", "censoring weights")
# The old and the new value of each figure, by its name. A run that lacks one has None.
Figures = dict[str, dict[str, float | None]]


@dataclass
class Comparison:
    """One model's results in two runs.

    `difference` is the new score less the old, and `low` and `high` are its interval.

    `calls` has the cross-validated rates as `predict` calls, and `external` has them and the score
    on the external set, as `external_sets` has for each named one. `changes` reach this model, and
    `other_changes` only the rest of its study.
    """

    score: str
    old: float | None
    new: float | None
    verdict: str = "not comparable"
    reason: str | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    changes: list[dict[str, Any]] = field(default_factory=list)
    other_changes: list[dict[str, Any]] = field(default_factory=list)
    calls: Figures = field(default_factory=dict)
    external: Figures = field(default_factory=dict)
    external_sets: dict[str, Figures] = field(default_factory=dict)


def compare(old: Ledger, new: Ledger) -> dict[str, dict[str, Comparison]]:
    """Compare two runs, by study and model, with Bonferroni intervals over the changed models."""
    comparisons: dict[str, dict[str, Comparison]] = {}
    paired = []
    for study in dict.fromkeys([*new.studies, *old.studies]):
        score = (
            _value(new, f"{study}.leader.metric")
            or _value(old, f"{study}.leader.metric")
            or "accuracy"
        )
        before, after = (_models(ledger, study) for ledger in (old, new))
        of_study = _study_changes(old, new, study, before ^ after)
        comparisons[study] = {}
        for model in sorted(before | after):
            scores = (_value(ledger, f"{study}.{model}.{score}") for ledger in (old, new))
            comparisons[study][model] = comparison = Comparison(score, *scores)
            if gap := _paired_difference(comparison, old, new, study, model):
                paired.append((comparison, gap, _margin(new, study, score)))
            comparison.other_changes = [c for c in of_study if c not in comparison.changes]
            comparison.calls = _figures(old, new, f"{study}.{model}", RATES)
            comparison.external = _figures(old, new, f"{study}.{model}.external", (score, *RATES))
            comparison.external_sets = {
                name: _figures(old, new, f"{study}.{model}.external.{name}", (score, *RATES))
                for name in set_names(new.facts, study) + set_names(old.facts, study)
                if name
            }
    for comparison, gap, margin in paired:
        low, high = gap.ends(ALPHA / len(paired))
        comparison.difference, comparison.low, comparison.high = gap.value, low, high
        comparison.verdict = verdict(low, high, margin, METRICS[comparison.score].higher_is_better)
        if have_moved(comparison.calls) and comparison.verdict == "equivalent":
            comparison.verdict = "unclear"
            comparison.reason = "the risks score alike, but the calls moved"
    for comparison in (compared for models in comparisons.values() for compared in models.values()):
        external = (comparison.external, *comparison.external_sets.values())
        if comparison.verdict in ("identical", "equivalent") and any(map(differ, external)):
            comparison.reason = "in cross-validation, but the external results differ"
    return comparisons


def differ(figures: Figures) -> bool:
    return any(figure["old"] != figure["new"] for figure in figures.values())


def have_moved(calls: Figures) -> bool:
    pairs = ((rate["old"], rate["new"]) for rate in calls.values())
    return any(
        old is not None and new is not None and abs(new - old) > RATE_MARGIN for old, new in pairs
    )


def _models(ledger: Ledger, study: str) -> set[str]:
    return {row["model"].value for row in ledger.facts.table(study, "performance")}


def _figures(old: Ledger, new: Ledger, home: str, names: Iterable[str]) -> Figures:
    """The old and new value of each named figure. A rate is at the threshold, if there is one."""

    def figure(ledger: Ledger, name: str) -> float | None:
        at_threshold = _value(ledger, f"{home}.threshold.{name}") if name in RATES else None
        return _value(ledger, f"{home}.{name}") if at_threshold is None else at_threshold

    figures = {name: {"old": figure(old, name), "new": figure(new, name)} for name in names}
    return {name: pair for name, pair in figures.items() if set(pair.values()) != {None}}


def _study_changes(
    old: Ledger, new: Ledger, study: str, unpaired: set[str]
) -> list[dict[str, Any]]:
    """All that changed in a study, but for the settings of the models that one run lacks."""

    def steps(ledger: Ledger) -> list[str]:
        of_study = (id for id in ledger.steps if id.startswith(f"{study}/"))
        return [id for id in of_study if re.split("[./]", id)[-1] not in unpaired]

    if not (steps(old) and steps(new)):
        return []
    return list(map(asdict, changes_between(old, steps(old), new, steps(new))))


def _upstream(ledger: Ledger, study: str, model: str) -> list[str]:
    """The steps behind a model's results, in cross-validation and on any external set."""
    tests = ["", *(f".external{suffix(name)}" for name in set_names(ledger.facts, study))]
    ids = (f"{study}.{model}{test}.accuracy" for test in tests)
    rows = (ledger.facts[id].row for id in ids if id in ledger.facts)
    return [step for row in rows for step in lineage(ledger, row).steps]


def verdict(low: float, high: float, margin: float, higher_is_better: bool) -> str:
    """Judge a difference by its interval and the margin of equivalence.

    >>> [verdict(low, high, 1, True) for low, high in [(0.1, 0.9), (0.1, 2), (-2, 2), (-3, -2)]]
    ['equivalent', 'better', 'unclear', 'worse']
    """
    if -margin < low and high < margin:
        return "equivalent"
    if low <= 0 <= high:
        return "unclear"
    return "better" if (low > 0) == higher_is_better else "worse"


def _value(ledger: Ledger, id: str) -> Any:
    return ledger.facts[id].value if id in ledger.facts else None


def _margin(ledger: Ledger, study: str, score: str) -> float:
    metric = METRICS[score]
    perfect = metric.highest if metric.higher_is_better else metric.lowest
    return MARGIN * abs(perfect - _value(ledger, f"{study}.{NO_SKILL}.{score}"))


def _paired_difference(
    comparison: Comparison, old: Ledger, new: Ledger, study: str, model: str
) -> Difference | None:
    """Return the paired difference of a model's scores, or note in `comparison` why not."""
    id = f"{study}.{model}.accuracy"
    if id not in old.facts or id not in new.facts:
        comparison.reason = f"only the {'later' if id in new.facts else 'earlier'} run has it"
        return None
    old_steps, new_steps = (_upstream(ledger, study, model) for ledger in (old, new))
    comparison.changes = list(map(asdict, changes_between(old, old_steps, new, new_steps)))
    before, after = (_input_hashes(ledger, study, model) for ledger in (old, new))
    if asked := _changed_question(old, new, study):
        comparison.reason = f"the question differs, in its {asked}"
        return None
    for part in (part for part in SHARED if before[part] != after[part]):
        comparison.reason = f"the {part} differ"
        return None
    if before["predictions"] == after["predictions"]:
        comparison.verdict, comparison.difference = "identical", 0.0
        return None
    gap = published_difference(new.facts, old.facts, study, model, comparison.score)
    if gap is None:
        comparison.reason = "a run is from a version of roughdx that published no scores of folds"
    return gap


def _changed_question(old: Ledger, new: Ledger, study: str) -> str:
    """Name what two runs define differently about follow-up, or return "" if nothing."""

    def question(ledger: Ledger) -> dict[str, Any]:
        settings = cleaning_step(ledger, study)["params"]
        time, competing = (
            settings.get(f"studies.{study}.data.{key}") for key in ("time", "competing")
        )
        horizon = _value(ledger, f"{study}.data.followed.horizon")
        return {"time": time, "horizon": horizon, "competing events": set(competing or ())}

    before, after = question(old), question(new)
    return " and ".join(part for part in before if before[part] != after[part])


def _modelled_weights(ledger: Ledger, study: str) -> str | None:
    """A hash that covers the censoring weights, if they rest on the predictors or the site.

    Other weights would move every score, with no change in any model.
    """
    if _value(ledger, f"{study}.data.censoring.verdict") != DEPENDS:
        return None
    return _trained(ledger, study, NO_SKILL)["outputs"]["predictions.csv"]


def _trained(ledger: Ledger, study: str, model: str) -> dict[str, Any]:
    return ledger.input_of(ledger.facts[f"{study}.{model}.accuracy"].row, f"model/{model}")


def _input_hashes(ledger: Ledger, study: str, model: str) -> dict[str, Any]:
    trained = _trained(ledger, study, model)
    cases, splits = (ledger.steps[trained["inputs"][role]] for role in ("cases", "splits"))
    labels = [cases["params"].get(f"studies.{study}.data.{key}") for key in ("label", "classes")]
    return {
        "data": [raw["sha256"] for raw in cases["sources"].values()],
        "classes": [labels, [row.saved["cells"] for row in ledger.facts.table(study, "classes")]],
        "folds": splits["outputs"]["splits.csv"],
        "censoring weights": _modelled_weights(ledger, study),
        "predictions": trained["outputs"]["predictions.csv"],
    }
