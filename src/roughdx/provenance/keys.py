"""A result's key: a hash of its params, its data, the code, the libraries and its inputs' keys.

The key is part of the result's path, so a result that exists cannot be stale.
"""

import hashlib
import json
import os
import sys
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package.
HOME = PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]
SNAKEFILE = HOME / "Snakefile"
RESULTS = Path("results")
LIBRARIES = (
    "chardet",
    "clevercsv",
    "fastexcel",
    "llvmlite",
    "numba",
    "numpy",
    "pillow",
    "polars",
    "pyreadstat",
    "python-calamine",
    "roughdx",
    "scikit-image",
    "scikit-learn",
    "scipy",
    "xlrd",
)
REPORT_LIBRARIES = ("altair", "jinja2", "vl-convert-python")


def file_hash(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def source(path: str) -> dict[str, str]:
    """The identity of a raw file or folder. DVC knows either by an md5."""
    if not Path(path).is_dir():
        return {"path": path, "sha256": file_hash(Path(path)), "md5": file_hash(Path(path), "md5")}
    files = sorted(
        (Path(folder, name).relative_to(path).as_posix(), source(str(Path(folder, name))))
        for folder, _, names in os.walk(path, followlinks=True)
        for name in names
        if Path(folder, name).is_file()
    )
    listing = json.dumps([{"md5": file["md5"], "relpath": name} for name, file in files])
    return {
        "path": path,
        "sha256": digest([(name, file["sha256"]) for name, file in files]),
        "md5": hashlib.md5(listing.encode()).hexdigest() + ".dir",
    }


def code_hash(report: bool = False) -> str:
    """Hash all code that can change a number or, with `report`, the code that displays them."""
    files = {"Snakefile": SNAKEFILE, "published.yaml": PACKAGE / "published.yaml"}
    for root, folder in ((PACKAGE, PACKAGE), (HOME, HOME / "workflow")):
        for path in folder.rglob("[!.]*.*"):
            name = path.relative_to(root).as_posix()
            if path.suffix in (".py", ".smk", ".html", ".css", ".js"):
                files[name] = path
    wanted = (name for name in files if name.startswith("report/") == report)
    return digest({name: file_hash(files[name]) for name in wanted})


def software(report: bool = False) -> dict[str, Any]:
    libraries = {name: version(name) for name in (REPORT_LIBRARIES if report else LIBRARIES)}
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"code": code_hash(report), "libraries": {"python": python, **libraries}}


@dataclass(frozen=True, eq=False)
class Step:
    """One job. `params` has dotted keys of params.yaml; `inputs` and `sources` are by role."""

    study: str
    rule: str
    name: str
    software: dict[str, Any]
    params: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, "Step"] = field(default_factory=dict)
    sources: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.study}/{self.rule}/{self.name}"

    @cached_property
    def key(self) -> str:
        # A list, because the order of inputs is the order of a table's rows.
        upstream = [(role, step.key) for role, step in self.inputs.items()]
        return digest([self.id, self.params, self.sources, self.software, upstream])[:16]

    @cached_property
    def home(self) -> Path:
        """All that derives from one reading of raw data lies together, so it can go together."""
        inside = (step.home for step in self.inputs.values() if step.study == self.study)
        own = RESULTS / self.study / self.key
        return own if self.sources else next(inside, own)

    @property
    def folder(self) -> Path:
        return self.home / self.rule / f"{self.name}-{self.key}"

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "folder": self.folder.as_posix(),
            "params": self.params,
            "sources": self.sources,
            "inputs": {role: step.folder.as_posix() for role, step in self.inputs.items()},
            **self.software,
        }
