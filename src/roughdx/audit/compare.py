"""Whether a change helped: each model of two runs, paired from their facts alone."""

from dataclasses import asdict, dataclass, field
from typing import Any

from roughdx.analyses.comparison.fold_scores import published_difference
from roughdx.audit.changes import basis, changes
from roughdx.evaluation.comparison import ALPHA, Difference
from roughdx.evaluation.metrics import METRICS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import lineage

# A difference is of no account within this share of the way from no skill to a perfect score.
MARGIN = 0.02


@dataclass
class Comparison:
    """`difference` is the new score less the old, and `low` and `high` are its interval."""

    score: str
    old: float | None
    new: float | None
    verdict: str = "not comparable"
    reason: str | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    changes: list[dict[str, Any]] = field(default_factory=list)


def compare(old: Ledger, new: Ledger) -> dict[str, dict[str, Comparison]]:
    """The intervals hold together, over all the models that changed (Bonferroni)."""
    found: dict[str, dict[str, Comparison]] = {}
    paired = []
    for study in dict.fromkeys([*new.studies, *old.studies]):
        score = (
            _value(new, f"{study}.leader.metric")
            or _value(old, f"{study}.leader.metric")
            or "accuracy"
        )
        rows = (row for one in (new, old) for row in one.facts.table(study, "performance"))
        found[study] = {}
        for model in sorted({row["model"].value for row in rows}):
            own = Comparison(
                score, *(_value(one, f"{study}.{model}.{score}") for one in (old, new))
            )
            found[study][model] = own
            if gap := _pair(own, old, new, study, model):
                paired.append((own, gap, _margin(new, study, score)))
    for own, gap, margin in paired:
        own.difference, (own.low, own.high) = gap.value, gap.ends(ALPHA / len(paired))
        own.verdict = verdict(own.low, own.high, margin, METRICS[own.score].higher_is_better)
    return found


def verdict(low: float, high: float, margin: float, higher_is_better: bool) -> str:
    """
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


def _pair(own: Comparison, old: Ledger, new: Ledger, study: str, model: str) -> Difference | None:
    """The gap, if there is one to judge. Otherwise `own` is told why there is none."""
    id = f"{study}.{model}.accuracy"
    if id not in old.facts or id not in new.facts:
        own.reason = f"only the {'later' if id in new.facts else 'earlier'} run has it"
        return None
    bases = (basis(one, lineage(one, one.facts[id].row).steps) for one in (old, new))
    own.changes = list(map(asdict, changes(*bases)))
    before, after = (_made_from(one, study, model) for one in (old, new))
    for part in (part for part in ("data", "classes", "folds") if before[part] != after[part]):
        own.reason = f"the {part} differ"
        return None
    if before["predictions"] == after["predictions"]:
        own.verdict, own.difference = "identical", 0.0
        return None
    gap = published_difference(new.facts, old.facts, study, model, own.score)
    if gap is None:
        own.reason = "a run is from a version of roughdx that published no scores of folds"
    return gap


def _made_from(ledger: Ledger, study: str, model: str) -> dict[str, Any]:
    trained = ledger.input_of(ledger.facts[f"{study}.{model}.accuracy"].row, f"model/{model}")
    cases, splits = (ledger.steps[trained["inputs"][role]] for role in ("cases", "splits"))
    labels = [cases["params"].get(f"studies.{study}.data.{key}") for key in ("label", "classes")]
    return {
        "data": [raw["sha256"] for raw in cases["sources"].values()],
        "classes": [labels, [row.saved["cells"] for row in ledger.facts.table(study, "classes")]],
        "folds": splits["outputs"]["splits.csv"],
        "predictions": trained["outputs"]["predictions.csv"],
    }
