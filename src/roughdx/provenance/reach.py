"""The code and libraries that a job can reach, which are part of the key of its result.

Our files are followed by their import statements, also those inside functions, and by any quoted
dotted name that starts with the package's own. After each job, `require_covered` checks that
nothing else of ours was loaded.
"""

import hashlib
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import HOME, PACKAGE, PYTHON, code_files, digest, file_hash

# The distributions whose versions can change what an import of this name computes.
DISTRIBUTIONS = {
    "PIL": ("pillow",),
    "altair": ("altair",),
    "chardet": ("chardet",),
    "clevercsv": ("clevercsv",),
    "docx": ("python-docx", "lxml"),
    "fastexcel": ("fastexcel",),
    "jinja2": ("jinja2", "markupsafe"),
    "joblib": ("joblib",),
    "llvmlite": ("llvmlite",),
    "lxml": ("lxml",),
    "markupsafe": ("markupsafe",),
    "narwhals": ("narwhals",),
    "numba": ("numba", "llvmlite", "numpy", "scipy"),
    "numpy": ("numpy",),
    "onnx": ("onnx",),
    "onnxruntime": ("onnxruntime",),
    "polars": ("polars",),
    "pydantic": ("pydantic",),
    "pyreadstat": ("pyreadstat",),
    "python_calamine": ("python-calamine",),
    "ruamel": ("ruamel.yaml",),
    "scipy": ("scipy", "numpy"),
    "skimage": ("scikit-image", "scipy", "numpy"),
    "sklearn": ("scikit-learn", "scipy", "numpy", "joblib"),
    "vl_convert": ("vl-convert-python",),
    "xlrd": ("xlrd",),
    "xlsxwriter": ("xlsxwriter",),
}
# These modules load the files under a path by names that they work out as they run.
LOADS_BY_NAME = {
    "analyses/claims/facts.py": "analyses/claims/",
    "analyses/claims/papers.py": "analyses/claims/published.yaml",
    "report/sections/__init__.py": "report/sections/",
    "report/templating.py": "report/",
}
_FROM = re.compile(r"^\s*from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_NAMED = re.compile(r'^\s*import ([\w.]+)|"(roughdx\.[\w.]+)[:"]', re.MULTILINE)


@dataclass(frozen=True)
class Reach:
    """The code that a job can reach: our files' hashes by name, and the libraries' versions."""

    files: dict[str, str]
    libraries: dict[str, str]

    @property
    def software(self) -> dict[str, object]:
        """The code's hash and the libraries' versions, as a result's record states them."""
        return {"code": digest(self.files), "libraries": {"python": PYTHON, **self.libraries}}

    def changed_code(self) -> str | None:
        """Name the code, for a message, if it has changed since the key was made."""
        for name, sha256 in self.files.items():
            path = (HOME if name.startswith("workflow/") else PACKAGE) / name
            if not path.is_file() or file_hash(path) != sha256:
                return "The code"
        return None

    def changed_libraries(self) -> str | None:
        if any(version(name) != keyed for name, keyed in self.libraries.items()):
            return "The libraries"
        return None


@cache
def reach_of(*roots: str) -> Reach:
    """Follow the imports of these files and dotted module names, as this process first saw them."""
    waiting = [name for root in roots for name in ([root] if "/" in root else _files_of(root))]
    files, libraries = dict[str, str](), set[str]()
    for name in waiting:
        if name not in files:
            files[name], imported_files, distributions = _scan(name)
            waiting += imported_files
            libraries |= distributions
    return Reach(dict(sorted(files.items())), {name: _version(name) for name in sorted(libraries)})


def loaded_files() -> set[str]:
    """The modules of ours that this process has loaded."""
    ours = (module for name, module in list(sys.modules.items()) if name.startswith(PACKAGE.name))
    return {str(module.__file__).removeprefix(f"{PACKAGE}/") for module in ours}


def require_covered(loaded: set[str], covered: Iterable[str]) -> None:
    if missed := sorted(loaded - set(covered)):
        raise RoughdxError(
            f"The job loaded {', '.join(missed)}, which its key does not cover. Import each by its "
            "full name, or list it in provenance/reach.py."
        )


_version = cache(version)
_code_files = cache(code_files)


@cache
def _scan(name: str) -> tuple[str, list[str], set[str]]:
    """A file's hash, the files of ours that it loads, and the distributions that it imports."""
    content = _code_files()[name].read_bytes()
    text = content.decode() if name.endswith(".py") else ""
    modules = {imported or quoted for imported, quoted in _NAMED.findall(text)}
    for package, names in _FROM.findall(text):
        modules |= {f"{package}.{member}" for member in re.findall(r"\w+", names)}
    imported_files = [file for module in sorted(modules) for file in _files_of(module)]
    if folder := LOADS_BY_NAME.get(name):
        imported_files += [file for file in _code_files() if file.startswith(folder)]
    tops = {module.partition(".")[0] for module in modules}
    distributions = {library for top in tops for library in DISTRIBUTIONS.get(top, ())}
    return hashlib.sha256(content).hexdigest(), imported_files, distributions


@cache
def _files_of(dotted: str) -> list[str]:
    """The files of ours that importing this name runs: its packages', and its own."""
    top, *parts = dotted.split(".")
    if top != PACKAGE.name:
        return []
    stems = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    names = ["__init__.py", *(stem + end for stem in stems for end in ("/__init__.py", ".py"))]
    return [name for name in names if name in _code_files()]
