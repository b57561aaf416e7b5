"""The comparison table and the methods paragraph as files, made from the facts."""

import csv
import io

from roughdx.provenance.facts import Row
from roughdx.provenance.ledger import Ledger

_METRICS = ("accuracy", "sensitivity", "specificity", "precision", "f1", "mcc", "auc")
_COLUMNS = [f"{name}{end}" for name in _METRICS for end in ("", "_low", "_high")]
# By table: how its models were tested, and how their cases were called.
_TESTS = {
    "performance": ("cross-validation", "likeliest class"),
    "threshold": ("cross-validation", "threshold"),
    "external_performance": ("external", "likeliest class"),
    "external_threshold": ("external", "threshold"),
}


def paper_files(ledger: Ledger) -> dict[str, str]:
    files = {}
    for study in ledger.studies:
        sentences = (row["text"].value for row in ledger.facts.table(study, "methods"))
        files[f"{study}/methods.txt"] = " ".join(sentences) + "\n"
        files[f"{study}/comparison.csv"] = _comparison(ledger, study)
    return files


def _comparison(ledger: Ledger, study: str) -> str:
    """A cell's fact is `<id>.<column>`."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["model", "test", "called_by", *_COLUMNS, "id"])
    for table, test in _TESTS.items():
        for row in ledger.facts.table(study, table):
            writer.writerow([row["model"].value, *test, *_cells(row), row.id])
    return text.getvalue()


def _cells(row: Row) -> list[object]:
    return [row[column].value if column in row else "" for column in _COLUMNS]
