"""The files that are made from the facts: metrics and plots for DVC, and parts of a paper."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from roughdx.data.tables.spreadsheet import as_text
from roughdx.evaluation.metrics import METRICS
from roughdx.provenance.decision import Decision
from roughdx.provenance.external_sets import set_of, suffix
from roughdx.provenance.facts import Facts, Row
from roughdx.provenance.ledger import Ledger

HEADLINES = [name for name, metric in METRICS.items() if metric.headline]
_AT_THRESHOLD = ["sensitivity", "specificity"]
_COLUMNS = [f"{name}{end}" for name in METRICS for end in ("", "_low", "_high")]
# By table: how its models were tested, and how their cases were called.
_TESTS = {
    "performance": ("cross-validation", "likeliest class"),
    "threshold": ("cross-validation", "threshold"),
    "external_performance": ("external", "likeliest class"),
    "external_threshold": ("external", "threshold"),
}


def headline_metrics(ledger: Ledger) -> dict[str, Any]:
    """The content of metrics.json: few enough figures for `dvc metrics diff` to be read."""
    metrics: dict[str, Any] = {}
    for study, table in product(ledger.studies, _TESTS):
        for row in _by_name(ledger, study, table):
            place = metrics
            for key in row.id.split("."):
                place = place.setdefault(key, {})
            names = _AT_THRESHOLD if table.endswith("threshold") else HEADLINES
            place.update({name: row[name].value for name in names if name in row})
    return metrics


def headline_ids(ledger: Ledger) -> list[str]:
    """The ids of the facts in metrics.json, which are the paths of its keys."""

    def paths(tree: dict[str, Any], start: str) -> Iterator[str]:
        for key, value in tree.items():
            yield from paths(value, f"{start}{key}.") if isinstance(value, dict) else [start + key]

    return list(paths(headline_metrics(ledger), ""))


def verdicts(facts: Facts, studies: list[str]) -> Iterator[str]:
    """Each study's finding, for the terminal."""
    for study in studies:
        decision = Decision(facts, study)
        model = decision.recommendation["model"]
        if decision.recommended:
            yield f"{study}: use {model.text}."
        else:
            yield f"{study}: none is recommended. These figures are of {model.text}."
        why = "reason" if decision.recommended else "shortfall"
        lines = decision.spelt([decision.recommendation], why) + decision.described(model.value)
        yield from (f"  {line}" for line in lines)


def _by_name(ledger: Ledger, study: str, table: str) -> list[Row]:
    """A table's rows in the order of their ids, so that a new ranking makes a small diff."""
    return sorted(ledger.facts.table(study, table), key=lambda row: row.id)


def plot_files(ledger: Ledger) -> dict[str, str]:
    """Aggregates for `dvc plots`, as CSV text by path."""
    files = {"plots/accuracy.csv": "model,accuracy\n"}
    for study in ledger.studies:
        for row in _by_name(ledger, study, "performance"):
            files["plots/accuracy.csv"] += f"{row.id},{row['accuracy'].value}\n"
        for row in ledger.facts.table(study, "roc"):
            path = f"plots/roc/{study}.{row['model'].value}.csv"
            files.setdefault(path, "false_positive_rate,sensitivity\n")
            files[path] += f"{row['false_positive_rate'].value},{row['sensitivity'].value}\n"
    return files


def paper_files(ledger: Ledger) -> dict[str, str]:
    files = {}
    for study in ledger.studies:
        sentences = []
        for row in ledger.facts.table(study, "methods"):
            if row.id.split(".")[2] == "software":
                tries = ledger.facts.table(study, "tries")
                sentences += [tried["method"].value for tried in tries if "method" in tried]
            sentences.append(row["text"].value)
        files[f"{study}/methods.txt"] = " ".join(sentences) + "\n"
        files[f"{study}/comparison.csv"] = _comparison(ledger, study)
        files[f"{study}/importance.csv"] = _importance(ledger, study)
    return files


def as_csv(lines: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    safe = ([as_text(cell) if isinstance(cell, str) else cell for cell in line] for line in lines)
    csv.writer(text, lineterminator="\n").writerows(safe)
    return text.getvalue()


def _importance(ledger: Ledger, study: str) -> str:
    columns = ["model", "attribute", "importance", "importance_low", "importance_high"]
    lines = (_cells(row, columns) for row in ledger.facts.table(study, "importance"))
    return as_csv([[column.removeprefix("importance_") for column in columns], *lines])


def _comparison(ledger: Ledger, study: str) -> str:
    """The text of comparison.csv, in which each cell is the fact `<id>.<column>`."""
    lines = (
        [row["model"].value, test + suffix(set_of(row)), rule, *_cells(row, _COLUMNS), row.id]
        for table, (test, rule) in _TESTS.items()
        for row in ledger.facts.table(study, table)
    )
    return as_csv([["model", "test", "called_by", *_COLUMNS, "id"], *lines])


def _cells(row: Row, columns: list[str]) -> list[object]:
    return [row[column].value if column in row else "" for column in columns]
