"""What a reviewer asks first about a run: the model to use, its calls, and how much was tried."""

from roughdx.audit.compare import RATES
from roughdx.evaluation.metrics import METRICS
from roughdx.provenance.decision import Decision
from roughdx.provenance.external_sets import set_names, suffix
from roughdx.provenance.facts import Facts
from roughdx.provenance.ledger import Ledger

RECOMMENDED = "Recommended model"
BEST_TRY = "Best try"
NONE = "none"


def overview(ledger: Ledger, study: str) -> dict[str, str | None]:
    """The headline figures of a study as text, by label. One that the run lacks is None.

    Every run gives the same labels in the same order, so that two can be set side by side.
    """
    facts = ledger.facts
    model = Decision(facts, study).recommended
    figures = {RECOMMENDED: model or (NONE if study in ledger.studies else None)}
    home = f"{study}.{model or ''}"
    figures["Its threshold"] = _text(facts, f"{home}.calls.threshold") or (
        "not set" if model else None
    )
    for rate in RATES:
        figures[f"Its {rate}"] = _rate(facts, home, rate)
    sets = {name: f"external{suffix(name)}" for name in set_names(facts, study)}
    figures["External cases"] = _by_set(
        {name: _text(facts, f"{study}.{place}.cases") for name, place in sets.items()}
    )
    for score in ("brier", "auc"):
        figures[f"Its external {METRICS[score].label}"] = _by_set(
            {name: _estimate(facts, f"{home}.{place}.{score}") for name, place in sets.items()}
        )
    for rate in RATES:
        figures[f"Its external {rate}"] = _by_set(
            {name: _rate(facts, f"{home}.{place}", rate) for name, place in sets.items()}
        )
    tries = f"{study}.tries"
    return figures | {
        "Tries": _text(facts, f"{tries}.tried") or "not counted",
        BEST_TRY: _text(facts, f"{tries}.winner"),
        "Skill of the best try": _text(facts, f"{tries}.skill"),
        "Corrected for picking it": _estimate(facts, f"{tries}.corrected", ends=f"{tries}."),
        "Against the start, it": _text(facts, f"{tries}.verdict"),
        "Tries on other folds": _text(facts, f"{tries}.elsewhere.other_folds"),
        "Tries scored on the external set": _text(facts, f"{tries}.elsewhere.external"),
    }


def _by_set(texts: dict[str, str | None]) -> str | None:
    """One cell for a figure of every external set."""
    named = (f"{name}: {text}" if name else text for name, text in texts.items() if text)
    return "; ".join(named) or None


def _text(facts: Facts, id: str) -> str | None:
    return facts[id].text if id in facts else None


def _estimate(facts: Facts, id: str, ends: str | None = None) -> str | None:
    """A figure with its interval. `ends` starts the ids of the interval's ends."""
    low, high = (_text(facts, (ends or f"{id}_") + end) for end in ("low", "high"))
    value = _text(facts, id)
    return f"{value} ({low} to {high})" if value and low and high else value


def _rate(facts: Facts, home: str, rate: str) -> str | None:
    """A rate as `predict` makes its calls, which is at the threshold if there is one."""
    return _estimate(facts, f"{home}.threshold.{rate}") or _estimate(facts, f"{home}.{rate}")
