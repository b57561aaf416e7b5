import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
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
from roughdx.models.predicting import NO_CALL, data_spec, model_name, predict
from roughdx.models.saved import OLD_SUFFIX, SUFFIX, SavedModel
from roughdx.provenance.decision import Decision
from roughdx.provenance.ledger import REPORTS, Ledger
from roughdx.provenance.publish import is_as_published
from roughdx.provenance.records import MODELS, write_whole
from roughdx.settings import plain

NOT_RECORDED = (
    "Caution: an earlier release ran this study, and kept its cautions in reports/report.html "
    "alone. Read them there, or run `snakemake --cores all`."
)
FILE_ALONE = (
    "Caution: a model's file does not say whether it is recommended, or what to distrust. Read "
    "the report of the run that made it."
)


def run(options: Namespace) -> None:
    output = Path(options.output) if options.output else None
    if output:
        refuse_needed(output, options.file, options.model)
    if output and output.exists() and not options.force:
        raise RoughdxError(f"{output} exists. Name another file, or add --force.")
    if options.model and options.model.endswith((SUFFIX, OLD_SUFFIX)):
        model = SavedModel.load(Path(options.model))
        table = _predicted(model, options, partial(_no_refits, "a model's file alone has none"))
        print(_described_file(model), file=sys.stderr)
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
    if len(studies) == 1:
        _require_choice(ledger, studies[0], options.model)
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
    _require_choice(ledger, study, options.model)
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
    """In the words of the report's first screen."""
    decision = Decision(ledger.facts, study)
    role = ", the recommended one" if name == decision.recommended else ""
    lines = decision.described(name) if decision.is_recorded else [NOT_RECORDED]
    return "\n  ".join([f"Model {name} of study {study}{role}.", *lines])


def _described_file(model: SavedModel) -> str:
    """A file holds no cautions, but the report beside it does, if it is of the same fit."""
    step, name = model.about.provenance["step"], model_name(model.about)
    study = step["id"].partition("/")[0]
    with suppress(RoughdxError):  # A model's file works with no report, or a damaged one.
        ledger = Ledger.load()
        if ledger.steps.get(step["id"], {}).get("folder") == step["folder"]:
            return _described(ledger, study, name)
    return f"Model {name} of study {study}.\n  {FILE_ALONE}"


def _require_choice(ledger: Ledger, study: str, asked: str | None) -> None:
    if not (asked or Decision(ledger.facts, study).recommended):
        names = ", ".join(sorted(set(_names(ledger, study)) - {NO_SKILL}))
        raise RoughdxError(
            f"No model of study {study} is recommended: see {REPORTS}/report.html. To predict all "
            f"the same, name one with --model: {names}."
        )


def _names(ledger: Ledger, study: str) -> list[str]:
    return [row["model"].value for row in ledger.facts.table(study, "performance")]


def _model_name(ledger: Ledger, study: str, asked: str | None) -> str:
    """Where none is recommended, the leader serves only to see whether a file suits the study."""
    recommended = Decision(ledger.facts, study).recommended
    name = asked or recommended or ledger.fact(f"{study}.leader.model").value
    if name not in (names := sorted(_names(ledger, study))):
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
