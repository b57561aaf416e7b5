"""`roughdx experiments`: rank the settings that were tried, and correct the best one's skill."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict

from tabulate import tabulate

from roughdx.analyses.try_counts import count_tables
from roughdx.cli.markdown import code
from roughdx.errors import RoughdxError
from roughdx.provenance.facts import Facts, Row
from roughdx.provenance.known_tries import known_tries
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.tries import tries_of, with_run

JSON_KEYS = ("tried", "winner", "skill", "corrected", "low", "high")
NOT_POOLED = {"other_folds": "with other folds or labels", "other_tables": "on another table"}
NOTES = (
    "Experiments that were never shared with this copy, and analyses in other software, cannot be "
    "counted. They would lower the corrected skill.",
    "A list of values in params.yaml tunes a setting inside each training fold, with no such "
    "optimism.",
)


def run(options: Namespace) -> None:
    facts = _facts(Ledger.load())
    summaries = {row.step: row for row in facts.named["tries"]}
    if not summaries:
        raise RoughdxError("These reports have no scores of folds. Run `snakemake --cores all`.")
    if options.json:
        cells = {name: {key: row.get(key) for key in JSON_KEYS} for name, row in summaries.items()}
        print(json.dumps(cells, indent=1, ensure_ascii=False))
        return
    for study, summary in summaries.items():
        print(*_study(facts, study, summary, options.md), sep="\n\n", end="\n\n")
    print(*NOTES, sep="\n\n")


def _facts(ledger: Ledger) -> Facts:
    """The facts that the next run would report, by study. They include the latest experiments."""
    published = list(tries_of(ledger))
    known = with_run(known_tries(), published)
    tables = {}
    for study in dict.fromkeys(tried.study for tried in published):
        tries, run = ([t for t in group if t.study == study] for group in (known, published))
        primary = ledger.facts[f"{study}.leader.metric"].value
        tables[study] = [asdict(table) for table in count_tables(study, tries, run, primary)]
    return Facts(tables)


def _study(facts: Facts, study: str, summary: Row, markdown: bool) -> Iterator[str]:
    literal: Callable[[str], str] = code if markdown else str
    text = {fact.column: fact.text for fact in summary.facts()}
    tries = "1 try" if summary.get("tried") == 1 else f"{text['tried']} tries"
    yield f"{'### ' if markdown else ''}{literal(study)}: {tries}, ranked by {text['score']}"
    lines = [
        [row["rank"].text, row["skill"].text]
        + [
            (code(row[key].value, in_table=True) if markdown else row[key].value)
            if key in row
            else ""
            for key in ("name", "settings")
        ]
        for row in facts.table(study, "tries_ranked")
    ]
    header = ["Rank", "Skill", "Model", "Settings that differ"]
    yield tabulate(lines, header, "github" if markdown else "simple", disable_numparse=True)
    yield (
        f"The winner is {literal(text['winner'])}, with a skill of {text['skill']}.\n"
        f"Corrected for having been picked, it is {text['corrected']} "
        f"({text['level']} interval {text['low']} to {text['high']})."
    )
    if "gain" in summary:
        yield (
            f"It {text['verdict']}, {literal(text['start'])}: allowing for the number of tries, "
            f"its gain is {summary.with_interval('gain')}."
        )
    elif "verdict" in summary:
        yield "No later try has beaten the starting point."
    for row in facts.table(study, "tries_elsewhere"):
        if "external" in row:
            yield f"Tries scored on the external set: {row['external'].text}. Each look uses it up."
        for key, where in NOT_POOLED.items():
            if row.get(key):
                yield f"Tries {where}, which the correction does not cover: {row[key].text}."
