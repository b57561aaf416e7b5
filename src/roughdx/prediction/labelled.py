"""Read new patients with outcomes for a saved model, as an external test set is read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from roughdx.config.params import load_params
from roughdx.data.tables.account import Account
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.external import (
    LabelledCases,
    read_labelled,
    reading_settings,
    require_other_patients,
)
from roughdx.data.tables.spec import CodedData, Data, External
from roughdx.data.tables.timed import FollowUp, Wording
from roughdx.errors import RoughdxError
from roughdx.models.metadata import About
from roughdx.provenance.keys import file_hash
from roughdx.settings import PARAMS, plain, reported

NOT_COMPARED = "the table that the model was fitted on is not here, or has changed"


@dataclass(frozen=True)
class NewPatients:
    """`overlap` says what comparing them with the training patients found, if that was done."""

    labelled: LabelledCases
    spec: Data
    overlap: str | None


def read_patients(about: About, path: str, given: dict[str, Any]) -> NewPatients:
    """Read a file with the settings that were `given`, and refuse patients of the training set."""
    (cleaning,) = about.provenance["upstream"].values()
    if "table" not in cleaning["sources"]:
        raise RoughdxError("This model was fitted on images, and `validate` reads only tables.")
    recorded = plain({key: value for key, value in cleaning["params"].items() if ".data." in key})
    settings = {key: value for key, value in recorded.items() if key in Data.model_fields}
    settings["keep"] = [*settings.get("keep", ()), *given.get("keep", ())]
    with reported(source="--"):
        data = CodedData.model_validate(
            settings | {"coding": recorded.get("dictionary_coding", {})}
        )
        chosen = {key: value for key, value in given.items() if key in External.model_fields}
        external = External.model_validate({"path": path} | chosen)
    study, account = _training_cases(about, cleaning) or (_no_cases(about), None)
    spec = reading_settings(data, external, study)
    spec = spec.model_copy(update={"missing": given.get("missing", [])})
    try:
        labelled = read_labelled(data, external, spec, study, about.schema, account)
        overlap = None
        if account:
            overlap = require_other_patients(data, external, study, account, labelled)
    except RoughdxError as error:
        raise RoughdxError(_with_options(str(error))) from None
    return NewPatients(labelled, spec, overlap)


def _with_options(message: str) -> str:
    """Put the command's options where a message names an external set's settings."""
    message = message.replace("for a second file set external.id to false", "add --no-id")
    message = message.replace("or set false if none", "or add --no-id if none")
    for key in ("label", "time", "id"):
        message = message.replace(f"external.{key}", f"--{key}")
    return message


def _training_cases(about: About, cleaning: dict[str, Any]) -> tuple[Cases, Account] | None:
    """The cases that the model was fitted on, if this folder still has them."""
    table, name = cleaning["sources"]["table"], about.provenance["step"]["id"].partition("/")[0]
    if not (PARAMS.is_file() and Path(table["path"]).is_file()):
        return None
    params = load_params()
    if file_hash(Path(table["path"])) != table["sha256"] or name not in params.studies:
        return None
    reading = params.study(name).reading().value
    study, account = clean(*reading)
    fitted_on = Cases.load(folder) if (folder := Path(cleaning["folder"])).exists() else study
    is_same = (
        reading[0].path == table["path"]
        and (study.features, study.levels) == (about.schema.features, about.schema.levels)
        and study.classes == about.classes
        and np.array_equal(study.rows, fitted_on.rows)
        and (study.follow_up and study.follow_up.horizon) == (about.follow_up or {}).get("horizon")
    )
    return (study, account) if is_same else None


def _no_cases(about: About) -> Cases:
    """What a model's file says of its study, as a table with no rows."""
    schema, empty, follow_up = about.schema, np.empty(0, int), None
    if about.follow_up:
        words = dict(about.follow_up)
        follow_up = FollowUp(empty, empty, words.pop("horizon"), wording=Wording(**words))
    X, names = np.empty((0, len(schema.features))), (schema.features, schema.levels, about.classes)
    return Cases(X, empty, empty, empty, *names, about.id, schema.conventions, follow_up)
