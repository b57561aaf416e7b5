"""A result's key: a hash of its settings, its data, the code and the libraries.

The key is part of the result's path, so a result that exists cannot be stale.
"""

import hashlib
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package.
HOME = PACKAGE if (PACKAGE / "Snakefile").exists() else PACKAGE.parents[1]
SNAKEFILE = HOME / "Snakefile"
RESULTS = Path("results")
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
LIBRARIES = (
    "chardet",
    "clevercsv",
    "fastexcel",
    "joblib",
    "llvmlite",
    "narwhals",
    "numba",
    "numpy",
    "onnx",
    "onnxruntime",
    "pillow",
    "polars",
    "pydantic",
    "pyreadstat",
    "python-calamine",
    "roughdx",
    "ruamel.yaml",
    "scikit-image",
    "scikit-learn",
    "scipy",
    "xlrd",
)
REPORT_LIBRARIES = (
    "altair",
    "jinja2",
    "lxml",
    "markupsafe",
    "python-docx",
    "vl-convert-python",
    "xlsxwriter",
)
_CODE = (".py", ".smk", ".html", ".css", ".js")
# These change no result, and import-linter keeps the rest from importing them.
UNKEYED = ("api/", "audit/", "cli/", "prediction/", "tables/")


def file_hash(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key_of(*parts: Any) -> str:
    return digest(parts)[:16]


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


def code_files() -> dict[str, Path]:
    """All our code, under the names that it has in an installed package."""
    files = {"Snakefile": SNAKEFILE}
    for root, folder in ((PACKAGE, PACKAGE), (HOME, HOME / "workflow")):
        for place, folders, names in os.walk(folder):
            folders[:] = [subfolder for subfolder in folders if subfolder != "__pycache__"]
            start = f"{Path(place).relative_to(root).as_posix()}/".removeprefix("./")
            files |= {start + file: Path(place, file) for file in names if _is_code(start + file)}
    return files


def _is_code(name: str) -> bool:
    shipped = name.endswith(".yaml") and name.startswith("analyses/")
    return (shipped or name.endswith(_CODE) or name == "Snakefile") and "/." not in f"/{name}"


def _counts(name: str, report: bool) -> bool:
    return _is_code(name) and not name.startswith(UNKEYED) and name.startswith("report/") == report


def code_digest(hashes: dict[str, str], report: bool = False) -> str:
    """One hash of the code that computes numbers or, with `report`, that displays them."""
    return digest({name: sha256 for name, sha256 in hashes.items() if _counts(name, report)})


def code_hash(report: bool = False) -> str:
    files = code_files().items()
    return digest({name: file_hash(path) for name, path in files if _counts(name, report)})


def software(report: bool = False) -> dict[str, Any]:
    libraries = {name: version(name) for name in (REPORT_LIBRARIES if report else LIBRARIES)}
    return {"code": code_hash(report), "libraries": {"python": PYTHON, **libraries}}
