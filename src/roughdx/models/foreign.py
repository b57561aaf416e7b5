"""A classifier that is not ours: where its code is, what identifies that code, and loading it."""

import ast
import hashlib
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError


def fingerprint(name: str) -> str | None:
    """For the top module of this dotted name: its package's version or, if it is no installed
    package, the hash of its files and the same for all that they import. Nothing is run.
    """
    return ", ".join(_surveyed(name)[0].values()) or None


def own_files(name: str) -> list[Path]:
    """Those of the hashed files that lie in the study's folder."""
    files, here = _surveyed(name)[1] if name else [], Path.cwd()
    return [one.relative_to(here) for one in files if one.is_relative_to(here) and one.is_file()]


def _surveyed(name: str) -> tuple[dict[str, str], list[Path]]:
    found, hashed = dict[str, str](), list[Path]()
    waiting = [name.partition(".")[0]]
    for module in waiting:
        spec = PathFinder.find_spec(module, [str(Path.cwd()), *sys.path])
        if module in found or module in sys.stdlib_module_names or spec is None:
            continue
        folders = list(map(Path, spec.submodule_search_locations or ()))
        place = folders[0] if folders else Path(spec.origin or "")
        if (owners := _owners().get(module)) and {"site-packages", "dist-packages"} & set(
            place.parts
        ):
            found[module] = ", ".join(f"{owner} {version(owner)}" for owner in sorted(set(owners)))
            continue
        files = sorted(file for folder in folders for file in folder.rglob("*.py")) or [place]
        hashed += files
        texts = [file.read_bytes() for file in files if file.is_file()]
        found[module] = f"{module} sha256 {hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}"
        waiting += [one for text in texts for one in _imports(text) if one != "roughdx"]
    return found, hashed


@cache
def _owners() -> Any:
    return packages_distributions()


def _imports(source: bytes) -> list[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # Importing it will say what is wrong.
        return []
    names = [one.name for node in nodes if isinstance(node, ast.Import) for one in node.names]
    names += [
        node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]
    return sorted({name.partition(".")[0] for name in names})


def classifier(name: str, settings: dict[str, Any]) -> Any:
    """Only a class that can classify is ever called, so params.yaml cannot name a mere function."""
    from sklearn.base import clone, is_classifier

    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    module, _, last = name.rpartition(".")
    try:
        found = getattr(import_module(module), last)
    except Exception as error:  # Another's code can fail in any way.
        raise RoughdxError(f"estimator: {name} cannot be imported: {error!r}") from None
    refusal = RoughdxError(
        f"estimator: {name} is not a scikit-learn classifier class with predict_proba."
    )
    if not isinstance(found, type) or not all(hasattr(found, one) for one in ("fit", "get_params")):
        raise refusal
    try:
        made = clone(found(**settings))
    except Exception as error:
        raise RoughdxError(f"settings: {name} does not take them: {error}") from None
    declared = getattr(made, "_estimator_type", None) == "classifier"
    if not hasattr(made, "predict_proba") or not (
        declared or (hasattr(made, "__sklearn_tags__") and is_classifier(made))
    ):
        raise refusal
    return made
