"""A study's tables as polars frames: those of its facts, and the CSV files beside its report."""

from pathlib import Path
from typing import Any

import polars as pl

from roughdx.data.tables.spreadsheet import as_text
from roughdx.errors import RoughdxError
from roughdx.provenance.external_sets import predictions_name, set_names
from roughdx.provenance.facts import Facts, Row
from roughdx.provenance.keys import file_hash
from roughdx.provenance.ledger import REPORTS, Ledger
from roughdx.provenance.records import PUBLISH

# These have a line for each case, so they are in no fact.
CASE_TABLES = ("predictions", "external_predictions", "splits")


def fact_frame(facts: Facts, rows: list[Row]) -> pl.DataFrame:
    """Each cell is the fact `<id>.<column>`. A column with a withheld count in it is text."""
    names = dict.fromkeys(name for row in rows for name in row.table["columns"] if name in row)
    declared = [name for name in rows[0].table["columns"] if name in names]
    columns = [
        pl.Series(name, [_cell(facts, row, name) for row in rows], strict=False)
        for name in dict.fromkeys([*declared, *names])
    ]
    id_name = "row_id" if "id" in names else "id"
    return pl.DataFrame([*columns, pl.Series(id_name, [row.id for row in rows])])


def _cell(facts: Facts, row: Row, column: str) -> Any:
    is_sentence = column in row and row[column].about["style"] == "sentence"
    return facts.spelt(row[column]) if is_sentence else row.get(column)


def case_table_hashes(ledger: Ledger, study: str) -> dict[str, str]:
    """Return the recorded hash of each table of cases that the study published."""
    outputs = {name: sha for step in ledger.steps.values() for name, sha in step["outputs"].items()}
    names = [*CASE_TABLES, *map(predictions_name, set_names(ledger.facts, study))]
    paths = {name: f"{PUBLISH}/{study}/{name}.csv" for name in names}
    return {name: outputs[path] for name, path in paths.items() if path in outputs}


def case_frame(folder: Path, study: str, name: str, sha256: str) -> pl.DataFrame:
    path = folder / REPORTS / study / f"{name}.csv"
    if not path.is_file() or file_hash(path) != sha256:
        raise RoughdxError(
            f"{path} is missing, or is not the file of these results. Load the study again or, "
            "if that does not help, run `snakemake --cores all` there."
        )
    table = pl.read_csv(path, infer_schema=False, glob=False)
    return table.with_columns(map(_typed, table))


def _typed(column: pl.Series) -> pl.Series:
    if column.name in ("repeat", "fold", "row"):
        return column.cast(pl.Int64)
    if column.name == "threshold" or column.name.startswith("score_"):
        return column.cast(pl.Float64)
    # Take off the apostrophe that keeps a spreadsheet from reading a class as a formula.
    cells = column.drop_nulls().unique()
    return column.replace({cell: cell[1:] for cell in cells if as_text(cell[1:]) == cell})
