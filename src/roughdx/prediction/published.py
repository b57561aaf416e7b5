"""Predict with a study's published model, and say on standard error what to know about it.

`roughdx predict` and `Results.predict` both call this, from within the study's folder.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from roughdx.audit.history import outdated
from roughdx.data.tables.timed import Wording, span_in_words
from roughdx.errors import RoughdxError, choices
from roughdx.models.catalog import KINDS
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.metadata import About
from roughdx.models.predicting import (
    NO_CALL,
    NO_LOGARITHM,
    data_spec,
    model_name,
    not_possible,
    predict,
)
from roughdx.models.saved import OLD_SUFFIX, SUFFIX, SavedModel
from roughdx.prediction.meanings import require_codes
from roughdx.provenance.decision import Decision
from roughdx.provenance.ledger import REPORTS, Ledger
from roughdx.provenance.publish import is_as_published
from roughdx.provenance.records import MODELS
from roughdx.report.wording import WordedFacts
from roughdx.report.words import Words
from roughdx.settings import plain

NOT_RECORDED = (
    "Caution: an earlier release ran this study, and kept its cautions in reports/report.html "
    "alone. Read them there, or run `snakemake --cores all`."
)
FILE_ALONE = (
    "Caution: a model's file does not say whether it is recommended, or what to distrust. Read "
    "the report of the run that made it."
)


@dataclass(frozen=True)
class Request:
    """A file of new cases, the settings that say how to read it, and what is wanted for it.

    Messages use `model_option` and `study_option` to say how a model or a study is chosen.
    """

    path: str
    reading: dict[str, Any]
    model: str | None = None
    explain: bool = False
    model_option: str = "--model"
    study_option: str = "--study"


def predict_with_file(model_file: Path, request: Request) -> pl.DataFrame:
    """Predict with a saved model, which may have been copied out of its study."""
    model = SavedModel.load(model_file)
    table = _predictions(model, request, partial(_no_refits, "a model's file alone has none"))
    describe_file(model)
    _count_doubtful_rows(table, model.about, str)
    return table


def predict_with_study(ledger: Ledger, studies: list[str], request: Request) -> pl.DataFrame:
    """Predict with the only one of these studies whose columns the file has."""
    if len(studies) == 1:
        _require_choice(ledger, studies[0], request)
    suited, faults = {}, []
    for study in studies:
        try:
            name, model = study_model(ledger, study, request)
            suited[study, name] = model, _predictions(model, request, None)
        except RoughdxError as error:
            faults.append(f"{study}: {error}" if len(studies) > 1 else str(error))
    if not suited:
        raise RoughdxError("\n".join(faults))
    if len(suited) > 1:
        names = ", ".join(study for study, _ in suited)
        raise RoughdxError(
            f"The file suits the studies {names}. Choose one with {request.study_option}."
        )
    (((study, name), (model, table)),) = suited.items()
    changed = describe_published(ledger, study, name, model, request)
    if request.explain:
        refits = partial(_refits, ledger, study, name, changed)
        table = _predictions(model, request, refits)
    _count_doubtful_rows(table, model.about, Words(ledger.facts, study).heading)
    return table


def study_model(ledger: Ledger, study: str, request: Request) -> tuple[str, SavedModel]:
    """The name and the file of the model that was asked for, or else of the study's best."""
    name = _chosen_name(ledger, study, request)
    return name, _published_model(ledger, study, name)


def describe_published(
    ledger: Ledger, study: str, name: str, model: SavedModel, request: Request
) -> bool:
    """Check that the model may be used on this file, describe it, and say if it is outdated."""
    _require_choice(ledger, study, request)
    words = Words(ledger.facts, study)
    require_codes(data_spec(model, request.path, request.reading), model.about.schema, words)
    _say(_description(ledger, study, name))
    _say_what_risk(model.about, words.class_name)
    if changed := outdated(ledger, ledger.fact(f"{study}.{name}.accuracy")):
        _say(f"It was fitted before these changed: {', '.join(changed)}")
    return bool(changed)


def describe_file(model: SavedModel) -> None:
    _say(_file_description(model))
    _say_what_risk(model.about, str)


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _say_what_risk(about: About, meaning: Callable[[str], str]) -> None:
    """With follow-up, say which event and which horizon the probabilities are about."""
    if not about.follow_up:
        return
    words = dict(about.follow_up)
    horizon, event = words.pop("horizon"), about.classes[1]
    wording = Wording(**words)
    by = span_in_words(horizon, wording)
    others = " or ".join(f"“{meaning(label)}”" for label in wording.competing)
    _say(
        f"probability_{event} is the risk of “{meaning(event)}” by {by}"
        + (f", allowing that {others} may come first." if others else ".")
    )


def _predictions(
    model: SavedModel, request: Request, refits: Callable[[], Iterable[SavedModel]] | None
) -> pl.DataFrame:
    model.threads = pl.thread_pool_size()
    spec = data_spec(model, request.path, request.reading)
    table = predict(model, spec, refits if request.explain else None)
    if (id_column := request.reading.get("id")) and table.columns[1] == "predicted":
        raise RoughdxError(f"{request.path} has no column {id_column!r}.")
    return table


def _count_doubtful_rows(table: pl.DataFrame, about: About, heading: Callable[[str], str]) -> None:
    schema = about.schema
    reasons = {NO_CALL: NO_CALL} | {
        reason: not_possible(schema, name, heading(name))
        for name in schema.features
        if (reason := not_possible(schema, name))
    }
    reasons |= {
        NO_LOGARITHM.format(name): NO_LOGARITHM.format(heading(name)) for name in about.logged
    }
    given = "; " + table["no_call"].drop_nulls()
    for reason, in_words in reasons.items():
        if withheld := given.str.contains(f"; {reason}", literal=True).sum():
            _say(f"No call for {withheld:,} of {len(table):,} rows: {in_words}.")
    if flagged := table["out_of_range"].sum():
        _say(
            f"{flagged:,} of {len(table):,} rows have a value that is unlike the study's: "
            "see out_of_range_columns and replaced."
        )
    if unusual := table["unusual_columns"].count():
        _say(
            f"{unusual:,} of {len(table):,} rows have a value beyond the range that nearly all of "
            "the study's patients had: see unusual_columns, and check each value and its unit."
        )


def _training_step(ledger: Ledger, study: str, name: str) -> dict[str, Any]:
    return ledger.input_of(ledger.fact(f"{study}.{name}.accuracy").row, f"model/{name}")


def _no_refits(reason: str) -> list[SavedModel]:
    _say(f"The range of a risk needs the model's training rows, and {reason}.")
    return []


def _refits(ledger: Ledger, study: str, name: str, changed: bool) -> Iterable[SavedModel]:
    from roughdx.config.params import load_params
    from roughdx.jobs.refits import refitted

    step = _training_step(ledger, study, name)
    cleaned = Path(ledger.steps[step["inputs"]["cases"]]["folder"])
    if changed or not cleaned.exists():
        return _no_refits("this study must be run again to give them")
    training = load_params().study(study).trainings().value[name]
    return refitted(Path(step["folder"]), cleaned, training)


def _description(ledger: Ledger, study: str, name: str) -> str:
    """Describe the model in the words of the report's first screen."""
    decision = Decision(WordedFacts(ledger.facts), study)
    role = ", the recommended one" if name == decision.recommended else ""
    lines = decision.described(name) if decision.is_recorded else [NOT_RECORDED]
    return "\n  ".join([f"Model {name} of study {study}{role}.", *lines])


def _file_description(model: SavedModel) -> str:
    """A model's file holds no cautions, so take them from this folder's report of the same fit."""
    step, name = model.about.provenance["step"], model_name(model.about)
    study = step["id"].partition("/")[0]
    with suppress(RoughdxError):  # A model's file works with no report, or a damaged one.
        ledger = Ledger.load()
        if ledger.steps.get(step["id"], {}).get("folder") == step["folder"]:
            return _description(ledger, study, name)
    return f"Model {name} of study {study}.\n  {FILE_ALONE}"


def _require_choice(ledger: Ledger, study: str, request: Request) -> None:
    if not (request.model or Decision(ledger.facts, study).recommended):
        names = ", ".join(sorted(set(_model_names(ledger, study)) - {NO_SKILL}))
        raise RoughdxError(
            f"No model of study {study} is recommended: see {REPORTS}/report.html. To predict all "
            f"the same, name one with {request.model_option}: {names}."
        )


def _model_names(ledger: Ledger, study: str) -> list[str]:
    return [row["model"].value for row in ledger.facts.table(study, "performance")]


def _chosen_name(ledger: Ledger, study: str, request: Request) -> str:
    """Where no model is recommended, the best one serves only to see whether the file suits."""
    recommended = Decision(ledger.facts, study).recommended
    name = request.model or recommended or ledger.fact(f"{study}.leader.model").value
    if name not in (names := sorted(_model_names(ledger, study))):
        raise RoughdxError(
            f"There is no model {name!r}; choose with {request.model_option}. "
            f"{choices(name, names)}"
        )
    return name


def _published_model(ledger: Ledger, study: str, name: str) -> SavedModel:
    """Load the saved model, provided that it is the one that the published figures are about."""
    path = Path(MODELS, study, name + SUFFIX)
    if not path.exists() and path.with_suffix(OLD_SUFFIX).exists():
        path = path.with_suffix(OLD_SUFFIX)  # The study has not been run since the upgrade.
    step = _training_step(ledger, study, name)
    if not KINDS[plain(step["params"])["kind"]].is_saved:
        raise RoughdxError(
            f"{name} is a custom model, which cannot be saved as ONNX, so `predict` cannot use it. "
            "Choose another model, or fit its class yourself."
        )
    if not is_as_published(path, step["folder"]):
        fault = "is not the model that reports/ describes" if path.exists() else "is missing"
        raise RoughdxError(f"{path} {fault}. Run `snakemake --cores all`.")
    return SavedModel.load(path)
