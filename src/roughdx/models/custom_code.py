"""The code and the files that a custom model is made of. They are found without running any."""

import ast
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError

# What a study folder holds for roughdx itself. A model's code may mention these by chance.
_STUDY_FILES = {"results", "logs", "reports", "params.yaml", "Snakefile", "requirements.txt"}
_WATCHED_MODULES: set[str] = set()
_KEYED_FILES: set[Path] = set()


@dataclass
class LocalCode:
    """The Python modules of custom models that are not installed, and the data that they read."""

    modules: list[Path] = field(default_factory=list)
    data: list[Path] = field(default_factory=list)


def fingerprint(estimator: str, settings: Any = None) -> str | None:
    """What identifies the code of the class with this dotted name, or None if there is none.

    An installed package is identified by its version. Any other is identified by the hash of its
    modules and data, followed by the same for everything that it imports.
    """
    return ", ".join(_survey(estimator, settings)[0].values()) or None


def local_code(models: Iterable[dict[str, Any]]) -> LocalCode:
    """The files in the study's folder, for those of these models' settings that name a class."""
    surveys = [
        _survey(model["estimator"], model.get("settings"))[1]
        for model in models
        if "estimator" in model
    ]

    def inside(paths: Iterable[Path]) -> list[Path]:
        here = Path.cwd()
        return sorted({path.relative_to(here) for path in paths if path.is_relative_to(here)})

    return LocalCode(
        inside(path for code in surveys for path in code.modules),
        inside(path for code in surveys for path in code.data),
    )


def refuse_unkeyed_reads(estimator: str, settings: Any) -> None:
    """From now on, stop the model's code if it opens a file here that its fingerprint lacks."""
    code = _survey(estimator, settings)[1]
    if code.modules and not _WATCHED_MODULES:
        sys.addaudithook(_check_open)
    _WATCHED_MODULES.update(map(str, code.modules))
    _KEYED_FILES.update(code.modules, code.data)


def _check_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int):
        return
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename not in _WATCHED_MODULES:
        frame = frame.f_back
    if frame is None:
        return
    here, flags = Path.cwd(), arguments[2]
    path = Path(os.path.normpath(here / os.fsdecode(arguments[0])))
    if not path.is_relative_to(here) or path in _KEYED_FILES or _is_library(path):
        return
    if flags & os.O_TRUNC or not path.exists():
        _KEYED_FILES.add(path)  # The model may read back what it has just written.
    elif not flags & os.O_WRONLY and path.is_file():
        raise RoughdxError(
            f"{Path(frame.f_code.co_filename).name} reads {path.relative_to(here)}, and a change "
            "to that file would go unnoticed. Spell out the file's name in the model's code or in "
            "its `settings`."
        )


def _is_library(path: Path) -> bool:
    ours = path.is_relative_to(Path(__file__).parents[1])
    return ours or bool({"site-packages", "dist-packages", "__pycache__"} & set(path.parts))


def _survey(estimator: str, settings: Any) -> tuple[dict[str, str], LocalCode]:
    identities, code = dict[str, str](), LocalCode()
    waiting = [estimator.partition(".")[0]]
    for name in waiting:
        spec = PathFinder.find_spec(name, [str(Path.cwd()), *sys.path])
        if name in identities or name in sys.stdlib_module_names or spec is None:
            continue
        folders = list(map(Path, spec.submodule_search_locations or ()))
        place = folders[0] if folders else Path(spec.origin or "")
        if _is_library(place) and (owners := _owners().get(name)):
            identities[name] = ", ".join(f"{dist} {version(dist)}" for dist in sorted(set(owners)))
            continue
        files = sorted(file for folder in folders for file in _files_under(folder))
        modules = [file for file in files if file.suffix == ".py"] if folders else [place]
        nodes = [node for module in modules for node in _nodes(module)]
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        texts = {text for text in constants if isinstance(text, str)}
        texts |= {f"{name}{text}" for text in texts}  # As `with_suffix(".json")` makes.
        data = _named_files(place.parent, texts)
        # A folder with no __init__.py may hold anything, such as the study's own `data`.
        data |= set(files) if spec.origin else set()
        hashed = sorted(file for file in {*modules, *data} if file.suffix != ".dvc")
        identities[name] = f"{name} sha256 {_hash(hashed)}"
        code.modules += [file for file in hashed if file.suffix == ".py"]
        code.data += [file for file in hashed if file.suffix != ".py"]
        waiting += [imported for imported in _imports(nodes) if imported != "roughdx"]
    for file in sorted(_named_files(Path.cwd(), set(_leaves(settings)))) if identities else ():
        identities[str(file)] = f"{file.name} sha256 {_hash([file])}"
        code.data.append(file)
    return identities, code


def _hash(files: list[Path]) -> str:
    return hashlib.sha256(repr([file.read_bytes() for file in files]).encode()).hexdigest()[:16]


def _files_under(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        hidden = any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts
        )
        if file.is_file() and not hidden:
            yield file


def _named_files(root: Path, constants: set[Any]) -> set[Path]:
    """The files that can be reached from `root` by joining some of these strings."""
    names = {
        Path(text)
        for text in constants
        if isinstance(text, str) and text.isprintable() and 0 < len(os.fsencode(text)) < 200
    }
    names = {name for name in names if name.parts and name.parts[0] not in {*_STUDY_FILES, ".."}}
    folders, files = [root], set[Path]()
    for folder in folders:
        for path in (folder / name for name in names if not name.is_absolute()):
            if path.is_file():
                files.add(path)
            elif path.is_dir() and path not in folders:
                folders.append(path)
    return {file for file in files if not file.name.startswith(".")}


def _leaves(settings: Any) -> Iterator[Any]:
    if isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from _leaves(value)
    else:
        yield settings


@cache
def _owners() -> Any:
    return packages_distributions()


def _nodes(module: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(module.read_bytes())))
    except (SyntaxError, ValueError):  # Importing it will say what is wrong.
        return []


def _imports(nodes: list[ast.AST]) -> list[str]:
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [
        node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]
    return sorted({name.partition(".")[0] for name in names})
