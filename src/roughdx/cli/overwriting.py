"""Keep a command's output from replacing a file that a study reads or needs."""

import os
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from roughdx.errors import RoughdxError
from roughdx.models.custom_code import local_code
from roughdx.settings import PARAMS

_FOLDERS = (".dvc", ".git", "models", "reports", "results", "workflow")
_DATA = "data/raw"
_SUFFIXES = (".dvc", ".lock", ".py", ".smk", ".toml", ".yaml", ".yml")
_NAMES = ("Snakefile", "requirements.txt", ".gitignore", ".gitattributes", ".dvcignore")


def refuse_needed(output: Path, cases: str, model: str | None) -> None:
    """Refuse an output path that would replace the cases, the model or a file that a study needs.

    The study may be the one in this folder, or any around the output or the model's file.
    """
    target = Path(os.path.realpath(output))
    if _same(target, Path(cases)):
        raise RoughdxError(f"{output} is the file of cases. Name another.")
    if model and Path(model).is_file() and _same(target, Path(model)):
        raise RoughdxError(f"{output} is the model. Name another file.")
    places = [Path.cwd(), *target.parents, *output.absolute().parents]
    places += Path(os.path.realpath(model)).parents if model else []
    for study in dict.fromkeys(place for place in places if (place / PARAMS).is_file()):
        if _is_needed(target, study):
            raise RoughdxError(
                f"{output} is a file that the study in {study} reads or needs, so even --force "
                "does not replace it. Name another."
            )


def _is_needed(target: Path, study: Path) -> bool:
    named = [study / PARAMS, *(study / path for path in _named_in(study))]
    if any(_same(target, path) for path in named):
        return True
    if not target.is_file() or _holds_predictions(target):
        return False
    folders = [*named, study / _DATA, *(study / folder for folder in _FOLDERS)]
    if any(_same(parent, folder) for parent in target.parents for folder in folders):
        return True
    inside = any(_same(parent, study) for parent in target.parents)
    return inside and (target.suffix in _SUFFIXES or target.name in _NAMES)


def _named_in(study: Path) -> list[Path]:
    """The tables, parents and custom files that params.yaml names, even if it is invalid."""
    try:
        sections = list(_mappings(YAML(typ="safe", pure=True).load(study / PARAMS)))
    except YAMLError:
        return []
    with chdir(study):
        code = local_code(part for part in sections if isinstance(part.get("estimator"), str))
    paths = (part.get(key) for part in sections for key in ("path", "dictionary", "parent"))
    tables = [Path(path) for path in paths if isinstance(path, str)]
    return [*tables, *code.modules, *code.data]


def _mappings(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _mappings(child)


def _holds_predictions(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.readline(2**16)
    return header.startswith(b"row,") and b",out_of_range," in header


def _same(first: Path, second: Path) -> bool:
    """Whether two paths name one file, through any links, and even if it does not exist yet."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
