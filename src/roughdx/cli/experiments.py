"""`roughdx experiments`: rank the settings that were tried, and correct the best one's skill."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict

from tabulate import tabulate

from roughdx.analyses.tries import differing_settings, settings_text
from roughdx.analyses.try_counts import count_tables
from roughdx.cli.markdown import code
from roughdx.errors import RoughdxError
from roughdx.provenance.facts import Facts, Row
from roughdx.provenance.known_tries import experiment_tries, known_tries
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.tries import Try, are_twins, distinct, tries_of, with_run

JSON_KEYS = ("tried", "winner", "skill", "corrected", "low", "high")
NAMES_SHOWN = 3
NOT_POOLED = {"other_folds": "with other folds or labels", "other_tables": "on another table"}
NOTES = (
    "Experiments that were never shared with this copy, and analyses in other software, cannot be "
    "counted. They would lower the corrected skill.",
    "A list of values in params.yaml tunes a setting inside each training fold, with no such "
    "optimism.",
)


def run(options: Namespace) -> None:
    ledger = Ledger.load()
    published = list(tries_of(ledger))
    known = with_run(known_tries(), published)
    facts = _facts(ledger, known, published)
    summaries = {row.step: row for row in facts.named["tries"]}
    if not summaries:
        raise RoughdxError("These reports have no scores of folds. Run `snakemake --cores all`.")
    if options.json:
        cells = {name: {key: row.get(key) for key in JSON_KEYS} for name, row in summaries.items()}
        print(json.dumps(cells, indent=1, ensure_ascii=False))
        return
    experiments = experiment_tries()
    for study, summary in summaries.items():
        names = _experiment_names(study, known, published, experiments)
        print(*_study(facts, study, summary, names, options.md), sep="\n\n", end="\n\n")
    print(*NOTES, sep="\n\n")


def _facts(ledger: Ledger, known: list[Try], published: list[Try]) -> Facts:
    """The facts that the next run would report, by study. They include the latest experiments."""
    tables = {}
    for study in dict.fromkeys(tried.study for tried in published):
        tries, run = ([t for t in group if t.study == study] for group in (known, published))
        primary = ledger.facts[f"{study}.leader.metric"].value
        tables[study] = [asdict(table) for table in count_tables(study, tries, run, primary)]
    return Facts(tables)


def _experiment_names(
    study: str, known: list[Try], published: list[Try], experiments: dict[str, list[Try]]
) -> dict[tuple[str, str], str]:
    """The DVC experiments that ran each ranked try, by its model and the settings that differ."""
    design = next(tried.design for tried in published if tried.study == study)
    pooled = distinct((t for t in known if (t.study, t.design) == (study, design)), published)
    cells = {}
    for tried in pooled:
        if names := [
            name
            for name, run in experiments.items()
            if any(are_twins(tried, other) or tried.id == other.id for other in run)
        ]:
            more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
            row = tried.model, settings_text(differing_settings(tried, pooled))
            cells[row] = ", ".join(names[:NAMES_SHOWN]) + more
    return cells


def _study(
    facts: Facts, study: str, summary: Row, names: dict[tuple[str, str], str], markdown: bool
) -> Iterator[str]:
    literal: Callable[[str], str] = code if markdown else str
    text = {fact.column: fact.text for fact in summary.facts()}
    tries = "1 try" if summary.get("tried") == 1 else f"{text['tried']} tries"
    yield f"{'### ' if markdown else ''}{literal(study)}: {tries}, ranked by {text['score']}"
    lines = []
    for row in facts.table(study, "tries_ranked"):
        model, settings = row["name"].value, row.get("settings") or ""
        cells = [model, settings, *([names.get((model, settings), "")] if names else [])]
        lines.append(
            [row["rank"].text, row["skill"].text]
            + [code(cell, in_table=True) if markdown and cell else cell for cell in cells]
        )
    header = ["Rank", "Skill", "Model", "Settings that differ"] + ["DVC experiment"] * bool(names)
    yield tabulate(lines, header, "github" if markdown else "simple", disable_numparse=True)
    yield (
        f"The winner is {literal(text['winner'])}, with a skill of {text['skill']}.\n"
        f"Corrected for having been picked, it is {text['corrected']} "
        f"({text['level']} interval {text['low']} to {text['high']})."
    )
    if "gain" in summary:
        yield (
            f"It {text['verdict']}, {literal(text['start'])}: allowing for the number of tries, "
            f"its gain in percentage points is {summary.with_interval('gain')}."
        )
    elif "verdict" in summary:
        yield "No later try has beaten the starting point."
    for row in facts.table(study, "tries_elsewhere"):
        if "external" in row:
            yield f"Tries scored on the external set: {row['external'].text}. Each look uses it up."
        for key, where in NOT_POOLED.items():
            if row.get(key):
                yield f"Tries {where}, which the correction does not cover: {row[key].text}."
