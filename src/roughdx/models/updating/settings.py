"""The settings that say which model is updated, and that tie a result to that model's content."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.settings import PARAMS, Section, refuse

_SUFFIXES = (".onnx", ".skops")
_REPLACED_BY_RUNS = ("models", "reports", "results")


class Updated(Section):
    """`sha256` of a parent's file, or else its `equation`, is filled in for the keys."""

    parent: str
    sha256: str = ""
    equation: str = ""


def with_parent(name: str, models: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A model's mapping and, if it updates another of `models`, that one's mapping as JSON."""
    stated = models[name]
    if stated.get("kind") != "updated":
        return stated
    if "equation" in stated:
        raise RoughdxError(f"{PARAMS}: models.{name}.equation: name that model as the `parent`.")
    if not isinstance(parent := stated.get("parent"), str) or parent not in models:
        return stated
    if models[parent].get("kind") != "equation":
        raise RoughdxError(
            f"{PARAMS}: models.{name}.parent: {parent} is not of the kind equation. To update a "
            "model that a study fitted, give the path of a copy of its saved file."
        )
    return stated | {"equation": json.dumps(models[parent], ensure_ascii=False, default=str)}


def complete(stated: dict[str, Any]) -> dict[str, Any]:
    for key in stated.keys() - {"kind", "seed", *Updated.model_fields}:
        raise refuse(key, "does not apply: an updated model reads the columns of its parent.")
    if "equation" in stated:
        return stated
    parent = stated.get("parent")
    if not isinstance(parent, str) or Path(parent).suffix.lower() not in _SUFFIXES:
        raise refuse("parent", "should be one model of the kind equation, or one .onnx file.")
    path = Path(parent)
    for folder in _REPLACED_BY_RUNS:
        if any(
            Path(whole(path)).is_relative_to(whole(folder))
            for whole in (os.path.abspath, os.path.realpath)
        ):
            raise refuse(
                "parent",
                f"a run replaces all that is in {folder}/, so the parent would be lost. Copy it to "
                f"data/raw/{path.name} first, and name the copy.",
            )
    if not path.is_file():  # Only a study that uses the model needs the file.
        return stated
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    if stated.get("sha256", sha256) != sha256:
        raise refuse("sha256", f"{parent} has another hash, {sha256}.")
    return stated | {"sha256": sha256}


def parent_files(models: dict[str, Any]) -> dict[str, str]:
    """The path of each saved parent of these `Model`s, by the name of the model that updates it."""
    return {
        name: settings.parent
        for name, model in models.items()
        for settings in model.grid.get(Updated, ())
        if not settings.equation
    }
