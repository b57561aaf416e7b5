"""`roughdx predict`: write the predictions for a file of new cases as CSV."""

import sys
from argparse import Namespace
from io import BytesIO
from pathlib import Path

import polars as pl

from roughdx.cli.options import reading_settings
from roughdx.cli.overwriting import refuse_needed
from roughdx.data.tables.spreadsheet import inert
from roughdx.errors import RoughdxError, choices
from roughdx.models.saved import OLD_SUFFIX, SUFFIX
from roughdx.prediction.published import Request, predict_with_file, predict_with_study
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import write_whole


def run(options: Namespace) -> None:
    output = Path(options.output) if options.output else None
    if output:
        refuse_needed(output, options.file, options.model)
    if output and output.exists() and not options.force:
        raise RoughdxError(f"{output} exists. Name another file, or add --force.")
    text = BytesIO()
    inert(_predictions(options)).write_csv(text)
    if output:
        write_whole(output, text.getvalue())
    else:
        sys.stdout.buffer.write(text.getvalue())


def _predictions(options: Namespace) -> pl.DataFrame:
    reading = reading_settings(options) | ({"id": options.id} if options.id else {})
    request = Request(options.file, reading, options.model, options.explain)
    if options.model and options.model.endswith((SUFFIX, OLD_SUFFIX)):
        return predict_with_file(Path(options.model), request)
    ledger = Ledger.load()
    if options.study and options.study not in ledger.studies:
        raise RoughdxError(f"--study: no such study. {choices(options.study, ledger.studies)}")
    return predict_with_study(ledger, [options.study] if options.study else ledger.studies, request)
