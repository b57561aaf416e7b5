"""The decorator that compiles every numba kernel."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# numba's cache misses an edit to a callee in another file, so key it on all compiled code.
_SOURCES = [path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))]
_KEY = hashlib.sha256(
    b"".join(text for text in _SOURCES if b"roughdx.methods.compiled" in text or b"numba" in text)
).hexdigest()[:16]


def kernel(function: F) -> F:
    """Compile without `fastmath`: a GA magnifies the last bit, which must not vary by CPU."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = str(Path(chosen or _PACKAGE / "__pycache__") / f"kernels-{_KEY}")
    try:
        compiled: Any = numba.njit(cache=True, error_model="numpy")(function)
    finally:
        config.CACHE_DIR = chosen
    return compiled
