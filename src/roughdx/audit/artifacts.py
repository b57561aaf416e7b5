"""Open the saved results that a ledger names, once they are seen to match it."""

from pathlib import Path
from typing import Any

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.images import SURVEY
from roughdx.data.tables.subgroups import SUBGROUPS, load_subgroups
from roughdx.errors import RoughdxError
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import AT_THRESHOLD, as_predicted, by_likeliest_class
from roughdx.provenance.external_sets import set_of, suffix
from roughdx.provenance.facts import Row
from roughdx.provenance.keys import file_hash
from roughdx.provenance.ledger import Ledger

BY_GROUP = ("subgroups", "sites")
NOT_RUN = (
    "This folder has not been run: git holds the reported numbers, but not the per-record "
    "results behind them. Run `snakemake --cores all` first"
)


def checked_output(step: dict[str, Any], name: str) -> Path:
    """The path of a step's output, once its hash is seen to match the ledger's."""
    path = Path(step["folder"], name)
    if not path.is_file():
        raise RoughdxError(f"{path} is missing. Run `snakemake --cores all` to rebuild it.")
    if file_hash(path) != step["outputs"][name]:
        raise RoughdxError(f"{path} differs from its hash in reports/provenance.json.")
    return path


def has_run(ledger: Ledger) -> bool:
    return any(Path(step["folder"]).exists() for step in ledger.steps.values())


def cleaning_step(ledger: Ledger, study: str) -> dict[str, Any]:
    """The step that made a study's cases, from a table or from images."""
    return ledger.steps.get(f"{study}/clean/all") or ledger.steps[f"{study}/measure_cells/all"]


def survey_of(ledger: Ledger, study: str) -> pl.DataFrame | None:
    """The measurements of each image, if the study is of images."""
    step = cleaning_step(ledger, study)
    return (
        pl.read_parquet(checked_output(step, SURVEY), glob=False)
        if SURVEY in step["outputs"]
        else None
    )


def classes_path(ledger: Ledger, row: Row) -> Path:
    """The file of a row's predicted classes, saved by its own step or by that step's input."""
    row_step = ledger.steps[row.step]
    step = (
        row_step
        if PREDICTED_CLASSES in row_step["outputs"]
        else ledger.input_of(row, row.saved["from"][0])
    )
    return checked_output(step, PREDICTED_CLASSES)


def is_external(row: Row) -> bool:
    """Whether a row of facts is about the external test set."""
    return row.table["name"].startswith("external_") or row.saved["from"] == ["external"]


def reading_step(ledger: Ledger, row: Row) -> dict[str, Any]:
    """The step that read the cases which a row of facts is about."""
    study = row.id.partition(".")[0]
    if is_external(row):
        return ledger.steps[f"{study}/read_external/all{suffix(set_of(row))}"]
    return cleaning_step(ledger, study)


def cases_of(ledger: Ledger, row: Row) -> Cases:
    checked_output(reading_step(ledger, row), "names.json")
    return Cases.load(checked_output(reading_step(ledger, row), "cases.parquet").parent)


def predictions_path(ledger: Ledger, row: Row) -> Path | None:
    """The per-record predictions that a row of facts describes, if it describes one set."""
    roles = [role for role in row.saved["from"] if role != "groups"]
    step = ledger.input_of(row, roles[0]) if len(roles) == 1 else None
    if step is None or "predictions.csv" not in step["outputs"]:
        return None
    return checked_output(step, "predictions.csv")


def predictions_of(ledger: Ledger, row: Row) -> Predictions | None:
    path = predictions_path(ledger, row)
    return as_called(ledger, Predictions.load(path.parent), row) if path else None


def group_rows(ledger: Ledger, row: Row) -> list[int]:
    """The rows of the subgroup or site whose two numbers end the id of a row of facts."""
    column, code = (int(number) - 1 for number in row.id.split(".")[-2:])
    columns = load_subgroups(checked_output(ledger.input_of(row, "groups"), SUBGROUPS).parent)
    return cases_of(ledger, row).rows[columns[column].codes == code].tolist()


def as_called(ledger: Ledger, predictions: Predictions, row: Row) -> Predictions:
    """Select the predictions that a row of facts is about, and call them by that row's rule."""
    table = row.table["name"].removeprefix("external_")
    if table in BY_GROUP:
        predictions = Predictions(
            predictions.frame.filter(pl.col("row").is_in(group_rows(ledger, row)))
        )
    if table == "folds":
        repeat, fold = map(int, row.id.split(".")[-2:])
        predictions = Predictions(predictions.frame.filter(repeat=repeat, fold=fold))
    if table in ("threshold", *BY_GROUP) or row.get("rule") == AT_THRESHOLD:
        return as_predicted(predictions)
    return by_likeliest_class(predictions)
