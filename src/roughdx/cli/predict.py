import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import polars as pl

from roughdx.audit.history import outdated
from roughdx.cli.options import reading_settings
from roughdx.cli.overwriting import refuse_needed
from roughdx.data.tables.spreadsheet import inert
from roughdx.errors import RoughdxError, choices
from roughdx.models.catalog import KINDS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.predicting import NO_CALL, data_spec, predict
from roughdx.models.saved import OLD_SUFFIX, SUFFIX, SavedModel
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.publish import is_as_published
from roughdx.provenance.records import MODELS, write_whole
from roughdx.settings import plain

DEFAULT = "auto"


def run(options: Namespace) -> None:
    output = Path(options.output) if options.output else None
    if output:
        refuse_needed(output, options.file, options.model)
    if output and output.exists() and not options.force:
        raise RoughdxError(f"{output} exists. Name another file, or add --force.")
    if options.model and options.model.endswith((SUFFIX, OLD_SUFFIX)):
        model = SavedModel.load(Path(options.model))
        table = _predicted(model, options, partial(_no_refits, "a model's file alone has none"))
    else:
        table = _by_study(options)
    if withheld := table["predicted"].null_count():
        print(f"No call for {withheld:,} of {len(table):,} rows: {NO_CALL}.", file=sys.stderr)
    if flagged := table["out_of_range"].sum():
        print(
            f"{flagged:,} of {len(table):,} rows have a value that is unlike the study's: "
            "see out_of_range_columns and replaced.",
            file=sys.stderr,
        )
    text = inert(table).write_csv().encode()
    if output:
        write_whole(output, text)
    else:
        sys.stdout.buffer.write(text)


def _predicted(
    model: SavedModel, options: Namespace, refits: Callable[[], Iterable[SavedModel]] | None
) -> pl.DataFrame:
    model.threads = pl.thread_pool_size()
    given = reading_settings(options) | ({"id": options.id} if options.id else {})
    table = predict(
        model, data_spec(model, options.file, given), refits if options.explain else None
    )
    if options.id and table.columns[1] == "predicted":
        raise RoughdxError(f"{options.file} has no column {options.id!r}.")
    return table


def _by_study(options: Namespace) -> pl.DataFrame:
    """Without --study, use the one study whose columns the file has."""
    ledger = Ledger.load()
    if options.study and options.study not in ledger.studies:
        raise RoughdxError(f"--study: no such study. {choices(options.study, ledger.studies)}")
    studies = [options.study] if options.study else ledger.studies
    fitting, faults = {}, []
    for study in studies:
        try:
            name = _model_name(ledger, study, options.model)
            fitting[study, name] = _predicted(_published(ledger, study, name), options, None)
        except RoughdxError as error:
            faults.append(f"{study}: {error}" if len(studies) > 1 else str(error))
    if not fitting:
        raise RoughdxError("\n".join(faults))
    if len(fitting) > 1:
        names = ", ".join(study for study, _ in fitting)
        raise RoughdxError(f"The file suits the studies {names}. Choose one with --study.")
    (((study, name), table),) = fitting.items()
    accuracy = ledger.fact(f"{study}.{name}.accuracy")
    print(_described(ledger, study, name), file=sys.stderr)
    if changed := outdated(ledger, accuracy):
        print(f"It was fitted before these changed: {', '.join(changed)}", file=sys.stderr)
    if options.explain:
        refits = partial(_refits, ledger, study, name, bool(changed))
        return _predicted(_published(ledger, study, name), options, refits)
    return table


def _no_refits(reason: str) -> list[SavedModel]:
    print(f"The range of a risk needs the model's training rows, and {reason}.", file=sys.stderr)
    return []


def _refits(ledger: Ledger, study: str, name: str, changed: bool) -> Iterable[SavedModel]:
    from roughdx.config.params import load_params
    from roughdx.jobs.refits import refitted

    step = ledger.input_of(ledger.fact(f"{study}.{name}.accuracy").row, f"model/{name}")
    cleaned = Path(ledger.steps[step["inputs"]["cases"]]["folder"])
    if changed or not cleaned.exists():
        return _no_refits("this study must be run again to give them")
    training = load_params().study(study).trainings().value[name]
    return refitted(Path(step["folder"]), cleaned, training)


def _described(ledger: Ledger, study: str, name: str) -> str:
    """In the terms of the report's first screen."""
    facts, (scores,) = ledger.facts, ledger.facts.table(study, "performance", model=name)
    (calls,) = facts.table(study, "threshold", model=name) or [scores]
    figures = [
        f"{scores[key].about['label']} {scores[key].text}"
        for key in ("brier", "auc")
        if key in scores
    ]
    slopes = [
        row["slope"].text for row in facts.table(study, "calibration", model=name) if "slope" in row
    ]
    figures += [f"calibration slope {'/'.join(slopes)}"] * bool(slopes)
    rule = "calling the likeliest class" if calls is scores else "at its threshold"
    text = f"Model {name} of study {study}, in cross-validation: {', '.join(figures)}; {rule} "
    text += f"{calls['sensitivity'].text} sensitive and {calls['specificity'].text} specific."
    doubted = facts.table(study, "standing", model=name, useful="not clearly better")
    return text + " It does not clearly beat a model with no skill." * bool(doubted)


def _model_name(ledger: Ledger, study: str, asked: str | None) -> str:
    names = sorted(row["model"].value for row in ledger.facts.table(study, "performance"))
    own = [name for name in names if name != NO_SKILL]
    name = asked or (own[0] if len(own) == 1 else DEFAULT)
    if name not in names:
        raise RoughdxError(
            f"There is no model {name!r}; choose with --model. {choices(name, names)}"
        )
    return name


def _published(ledger: Ledger, study: str, name: str) -> SavedModel:
    """The saved model that the published figures are about, and no other."""
    path = Path(MODELS, study, name + SUFFIX)
    if not path.exists() and path.with_suffix(OLD_SUFFIX).exists():
        path = path.with_suffix(OLD_SUFFIX)  # The study has not been run since the upgrade.
    step = ledger.input_of(ledger.fact(f"{study}.{name}.accuracy").row, f"model/{name}")
    if not KINDS[plain(step["params"])["kind"]].is_saved:
        raise RoughdxError(
            f"{name} is a custom model, which cannot be saved as ONNX, so `predict` cannot use it. "
            "Choose another with --model, or fit its class yourself."
        )
    if not is_as_published(path, step["folder"]):
        fault = "is not the model that reports/ describes" if path.exists() else "is missing"
        raise RoughdxError(f"{path} {fault}. Run `snakemake --cores all`.")
    return SavedModel.load(path)
