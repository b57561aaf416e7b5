"""`roughdx compare`: say whether each model got better or worse between two runs."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tabulate import tabulate

from roughdx.audit.changes import ledger_at
from roughdx.audit.compare import Comparison, Figures, compare, differ
from roughdx.audit.history import outdated
from roughdx.audit.overview import BEST_TRY, NONE, RECOMMENDED, overview
from roughdx.cli.markdown import code
from roughdx.evaluation.metrics import METRICS
from roughdx.provenance.facts import display
from roughdx.provenance.ledger import Ledger


def run(options: Namespace) -> None:
    old = ledger_at(options.old)
    new = ledger_at(options.new) if options.new else Ledger.load()
    if not options.new and (stale := _stale_inputs(new)):
        print(f"OUT OF DATE: reports/ was made before these changed: {stale}", file=sys.stderr)
    comparisons = compare(old, new)
    if options.json:
        print(json.dumps(comparisons, indent=1, ensure_ascii=False, default=asdict))
        return
    for study, models in comparisons.items():
        lead = _overview(overview(old, study), overview(new, study)) if options.md else ()
        print(*_study(study, models, options.md, lead), sep="\n", end="\n\n")
    print("The intervals of the changes hold together at 95%, over all the models that changed.")
    if options.md:
        print("They do not allow for other tries. Only a corrected skill does.")


def _stale_inputs(ledger: Ledger) -> str:
    """List what has changed since the reports were made. Without the data, nothing is listed."""
    raws = (raw["path"] for step in ledger.steps.values() for raw in step["sources"].values())
    if not all(Path(path).exists() for path in raws):
        return ""
    facts = (ledger.facts[f"{study}.leader.model"] for study in ledger.studies)
    return ", ".join(dict.fromkeys(change for fact in facts for change in outdated(ledger, fact)))


def _overview(old: dict[str, str | None], new: dict[str, str | None]) -> Iterator[str]:
    """Markdown that says whether the recommendation changed, and sets its figures side by side."""

    def cell(label: str, text: str | None) -> str:
        if text and text != NONE and label in (RECOMMENDED, BEST_TRY):
            return code(text, in_table=True)
        return text or ""

    before, after = (cell(RECOMMENDED, figures[RECOMMENDED]) for figures in (old, new))
    if not (before and after):
        yield f"**Only the {'later' if after else 'earlier'} run has this study.**\n"
    elif before != after:
        yield f"**The recommended model changed from {before} to {after}.**\n"
    elif after == NONE:
        yield "**There is still no model to recommend.**\n"
    else:
        yield f"**The recommended model is still {after}.**\n"
    rows = [
        [label, cell(label, old[label]), cell(label, new[label])]
        for label in new
        if old[label] or new[label]
    ]
    yield tabulate(rows, ["", "Before", "After"], "github", disable_numparse=True) + "\n"


def _study(
    study: str, models: dict[str, Comparison], markdown: bool, lead: Iterable[str]
) -> Iterator[str]:
    metric = METRICS[next(iter(models.values())).score]
    way = "higher" if metric.higher_is_better else "lower"

    def literal(text: str) -> str:
        return code(text) if markdown else text

    def shown(value: float | None) -> str:
        return "" if value is None else display(value, metric.style)

    yield f"{'### ' if markdown else ''}{literal(study)}: {metric.label}, {way} is better\n"
    yield from lead
    changed = dict.fromkeys(
        _describe_change(change)
        for model in models.values()
        for change in model.changes + model.other_changes
    )
    yield from (f"- {literal(change)}" for change in changed)
    is_same = not changed and all(model.verdict == "identical" for model in models.values())
    yield "Nothing changed upstream of this study's results.\n" if is_same else ""
    rows = [
        [
            *(literal(name), shown(model.old), shown(model.new), shown(model.difference)),
            "" if model.low is None else f"{shown(model.low)} to {shown(model.high)}",
            model.verdict + (f": {model.reason}" if model.reason else ""),
        ]
        for name, model in models.items()
    ]
    header = ["Model", "Before", "After", "Change", "Interval", "Verdict"]
    yield tabulate(rows, header, "github" if markdown else "simple", disable_numparse=True)
    parts: dict[str, dict[str, Figures]] = {}
    for name, model in models.items():
        if None not in (model.old, model.new):
            titled = {"The calls, as predict makes them": model.calls}
            titled["The external set"] = model.external
            for key, pairs in model.external_sets.items():
                titled[f"The external set {literal(key)}"] = pairs
            for title, pairs in titled.items():
                parts.setdefault(title, {})[name] = pairs
    for title, figures in parts.items():
        if moved := [
            f"- {literal(name)}: {_describe_figures(pairs)}"
            for name, pairs in figures.items()
            if differ(pairs)
        ]:
            yield from (f"\n{title}, before and after:\n", *moved)


def _describe_figures(figures: Figures) -> str:
    def shown(name: str, value: float | None) -> str:
        return "none" if value is None else display(value, METRICS[name].style)

    return "; ".join(
        f"{METRICS[name].label} {shown(name, pair['old'])} -> {shown(name, pair['new'])}"
        for name, pair in figures.items()
    )


def _describe_change(change: dict[str, Any]) -> str:
    if change["kind"] in ("code", "data"):
        return (
            "the code changed"
            if change["kind"] == "code"
            else f"{json.dumps(change['name'], ensure_ascii=False)} changed"
        )
    old, new = (json.dumps(change[side], ensure_ascii=False) for side in ("old", "new"))
    return f"{change['name']}: {old} -> {new}"
