"""What the first fit of each method costs, before and after numba has cached its kernels."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.one_fit import METHODS, build
from benchmarks.printing import print_table
from benchmarks.problems import measurements


def report() -> None:
    with TemporaryDirectory() as cache:
        cold, warm = _in_subprocess(cache), _in_subprocess(cache)
    rows = [*zip(METHODS, cold, warm, strict=True), ("All", sum(cold), sum(warm))]
    print_table(
        "Compilation",
        ["First fit, after those above it", "Empty cache", "Filled cache"],
        [[method, f"{first:.1f} s", f"{later:.2f} s"] for method, first, later in rows],
    )


def _in_subprocess(cache: str) -> list[float]:
    output = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.compilation"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"NUMBA_CACHE_DIR": cache},
    )
    return json.loads(output)


def _first_fit(method: str) -> float:
    model, (X, y) = build(method), measurements(200, 8)
    start = time.process_time()
    model.fit(X, y)
    if hasattr(model, "predict"):
        model.predict(X)
    return time.process_time() - start


if __name__ == "__main__":
    print(json.dumps([_first_fit(method) for method in METHODS]))
