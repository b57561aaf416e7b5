"""The decorator that compiles every numba kernel, and the cache that keeps the machine code."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, TypeVar

import numba
import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from roughdx.internals import global_compiler_lock

F = TypeVar("F", bound=Callable[..., Any])

_METHODS = Path(__file__).parent
_IMPORT = re.compile(rb"^\s*(?:from|import) roughdx\.methods([\w.]*)(\s+import \([^)]*|.*)", re.M)
_CONFIG: Any = numba.config


def kernel(function: F, **options: bool) -> F:
    """Compile without `fastmath`: a GA magnifies the last bit, which must not vary by CPU."""
    njit: Any = partial(numba.njit, cache=True, error_model="numpy", no_cfunc_wrapper=True)
    chosen = _CONFIG.CACHE_LOCATOR_CLASSES
    _CONFIG.CACHE_LOCATOR_CLASSES = f"{__name__}.{KernelCache.__name__}"
    try:
        compiled = njit(function, **options)
    finally:
        _CONFIG.CACHE_LOCATOR_CLASSES = chosen

    def compile_in_turn(signature: Any) -> Any:
        # A second job waits and then loads the result. Without this, two jobs that save
        # different signatures at once can file one's machine code under the other's name.
        lock = Path(compiled.stats.cache_path) / f"{function.__name__}.lock"
        with global_compiler_lock, FileLock(lock, is_singleton=True):
            # A constant argument would otherwise get machine code of its own.
            return type(compiled).compile(compiled, tuple(map(numba.types.unliteral, signature)))

    compiled.compile = compile_in_turn
    return compiled


@dataclass(frozen=True)
class KernelCache:
    """A numba cache locator whose folder is named by the code, so that equal copies share it."""

    folder: Path
    line: int

    @classmethod
    def from_function(cls, function: Any, file: str) -> Self | None:
        """Use the first that is writable of NUMBA_CACHE_DIR, the user's cache and the package."""
        homes = _CONFIG.CACHE_DIR, user_cache_path("roughdx"), _METHODS / "__pycache__"
        for home in filter(None, homes):
            folder = Path(home).absolute() / "kernels" / _folder_name(Path(file))
            locator = cls(folder, function.__code__.co_firstlineno)
            with suppress(OSError):
                locator.ensure_cache_path()
                if os.access(folder, os.W_OK):
                    return locator
        return None

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.name

    def get_disambiguator(self) -> str:
        return str(self.line)


@cache
def _folder_name(file: Path) -> str:
    """Hash the file with all the methods that it imports, as numba misses an edit to a callee."""
    reached, key = [file], hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for path in reached:
        content_hash, imported = _scan(path)
        key.update(content_hash)
        reached += [module for module in imported if module not in reached]
    return f"{file.parent.name}.{file.stem}-{key.hexdigest()[:16]}"


@cache
def _scan(file: Path) -> tuple[bytes, list[Path]]:
    """Return the hash of a file, and the modules under `methods` that it imports."""
    content = file.read_bytes()
    modules = set()
    for package, members in _IMPORT.findall(content):
        stem = _METHODS.joinpath(*package.decode().split("."))
        names = [*re.findall(r"\w+", members.decode()), "__init__"]
        modules |= {stem.with_suffix(".py"), *(stem / f"{name}.py" for name in names)}
    return hashlib.sha256(content).digest(), sorted(filter(Path.is_file, modules))
