"""Make a study folder from a frame, or bring an earlier one up to date with a new call."""

import json
import sys
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
from ruamel.yaml import YAML

from roughdx.api.arguments import (
    as_settings,
    parse_yaml,
    updates,
    with_settings,
    yaml_text,
)
from roughdx.api.frames import as_file, as_polars
from roughdx.cli.inspect import describe
from roughdx.cli.starter.dictionary import starter_dictionary
from roughdx.cli.starter.folder import RAW, make_folder
from roughdx.cli.starter.params import own_params, study_name
from roughdx.config.params import StudySection, check_params, load_params
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.dictionary import DICTIONARY
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import file_hash
from roughdx.provenance.records import write_whole
from roughdx.settings import PARAMS, reported

TABLE, EXTERNAL = (RAW / "cases.parquet").as_posix(), (RAW / "external.parquet").as_posix()
# The first defaults and what the previous call wrote, which tell the user's edits from ours.
LAST_CALL = ".run_study.json"


def prepare(folder: Path, frame: Any, arguments: dict[str, Any]) -> str:
    """Write the tables and params.yaml once they pass their checks. Return the study's name."""
    tables = {TABLE: as_polars(frame)}
    if hasattr(arguments.get("external"), "columns"):
        tables[EXTERNAL] = as_polars(arguments["external"])
        arguments = arguments | {"external": {"path": EXTERNAL}}
    given = _given_dictionary(folder, arguments.get("dictionary"))
    arguments = arguments | {"dictionary": given and DICTIONARY}
    is_new = not (folder / PARAMS).exists()
    name = study_name(folder.name) if is_new else _study_of_frame(folder)
    wanted, last_call = as_settings(name, arguments), _last_call(folder)
    changed = _changed_tables(folder, tables, last_call["tables"])
    saved = folder / DICTIONARY
    is_edited = saved.exists() and file_hash(saved) != last_call["tables"].get(DICTIONARY)
    source = given or (saved if is_edited else None)
    with as_file(tables[TABLE]) as table:
        if is_new:
            start = {"path": TABLE, "dictionary": DICTIONARY}
            params = with_settings({"studies": {name: {"data": dict(start)}}}, wanted)
            cases, dictionary = _read_cases(name, params, table, folder, source)
            _require_replaceable(saved, dictionary, is_edited and given not in (None, saved))
            last_call["defaults"] = defaults = parse_yaml(own_params(name, start, cases))
            text = _checked_text(with_settings(defaults, wanted))
            make_folder(folder, text, table if TABLE in changed else folder / TABLE, None)
            changed.pop(TABLE, None)
        else:
            params = parse_yaml((folder / PARAMS).read_text("utf-8"))
            changes = updates(params, last_call["defaults"], last_call["settings"], wanted)
            text = _checked_text(with_settings(params, changes))
            dictionary = _read_cases(name, _plain_yaml(text), table, folder, source)[1]
            _require_replaceable(saved, dictionary, is_edited and given not in (None, saved))
            if changes:
                write_whole(folder / PARAMS, text.encode())
    written = list(tables)
    if dictionary and not is_edited and given != saved:
        write_whole(saved, dictionary)
        written.append(DICTIONARY)
    for path, content in changed.items():
        draft = folder / f"{path}.draft"
        draft.parent.mkdir(parents=True, exist_ok=True)
        content.write_parquet(draft)
        draft.replace(folder / path)
    hashes = last_call["tables"] | {path: file_hash(folder / path) for path in written}
    record = last_call | {"settings": wanted, "tables": hashes}
    write_whole(folder / LAST_CALL, json.dumps(record).encode())
    return name


def _study_of_frame(folder: Path) -> str:
    for name, study in load_params(folder / PARAMS).studies.items():
        if study.data.path == TABLE:
            return name
    raise RoughdxError(
        f"No study in {folder / PARAMS} reads {TABLE}, which is where run_study puts the frame. "
        "Choose a new folder, or open this one with roughdx.load."
    )


def _last_call(folder: Path) -> dict[str, Any]:
    """Without the record, as in a clone, everything in the folder counts as the user's."""
    try:
        return json.loads((folder / LAST_CALL).read_bytes())
    except (OSError, ValueError):
        return {"defaults": {}, "settings": {}, "tables": {}}


def _changed_tables(
    folder: Path, tables: dict[str, pl.DataFrame], written: dict[str, str]
) -> dict[str, pl.DataFrame]:
    changed = {}
    for name, frame in tables.items():
        path = folder / name
        if path.exists() and _holds(path, frame):
            continue
        if path.exists() and file_hash(path) != written.get(name):
            raise RoughdxError(
                f"{path} differs from the frame, and is not the file that run_study last wrote. "
                "To replace it, move it out of the way first."
            )
        changed[name] = frame
    return changed


def _holds(path: Path, frame: pl.DataFrame) -> bool:
    """Compare cells, because the same frame can be saved as other bytes."""
    try:
        saved = pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError:
        return False
    return saved.schema == frame.schema and saved.equals(frame)


def _given_dictionary(folder: Path, argument: Any) -> Path | None:
    """The file that the call names, from the current folder or else from the study's."""
    if argument is None:
        return None
    if not isinstance(argument, str | PathLike):
        raise RoughdxError("dictionary: should be the path of a file.")
    path = Path(argument).expanduser()
    return (folder / path if (folder / path).exists() and not path.exists() else path).resolve()


def _require_replaceable(saved: Path, content: bytes | None, is_contested: bool) -> None:
    if is_contested and content and saved.read_bytes() != content:
        raise RoughdxError(
            f"{saved} is not the file that run_study last wrote, so it is not replaced. Leave the "
            "argument `dictionary` out, or move the file out of the way first."
        )


def _read_cases(
    name: str, params: dict[str, Any], table: Path, folder: Path, source: Path | None
) -> tuple[Cases, bytes | None]:
    """Read the table as the study will, and show how.

    If the study uses dictionary.csv, that is made from `source`, and its content is returned too.
    """
    with reported("studies", name):
        study = StudySection.model_validate(params["studies"][name])
    named = study.data.dictionary
    path = source if named == DICTIONARY else named and folder / named
    spec = study.data.model_copy(update={"path": str(table), "dictionary": path and str(path)})
    cases, account = clean(spec, study.external)
    print(describe(cases, account), end="\n\n", file=sys.stderr)
    return cases, starter_dictionary(spec, cases, account) if named == DICTIONARY else None


def _checked_text(params: Any) -> str:
    text = yaml_text(params)
    check_params(_plain_yaml(text))
    return text


def _plain_yaml(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)
