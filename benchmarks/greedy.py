"""A greedy reduct of 100,000 rows and 50 columns, beside scikit-rough."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.printing import duration, print_table, times
from benchmarks.problems import discrete
from benchmarks.stopwatch import race
from roughdx.methods.rough.approximations import dependency
from roughdx.methods.rough.reducts import greedy_reduct

RUNS, VERSION = 7, "0.1.3"


def report() -> None:
    rows = _compare("Planted", *discrete(100_000, 50, planted=True))
    rows += _compare("Random", *discrete(100_000, 50, planted=False))
    header = ["Labels", "", f"Best of {RUNS}", "Columns kept", "Dependency", "Our lead"]
    print_table("Greedy reduct", header, rows)


def _compare(labels: str, X: np.ndarray, y: np.ndarray) -> list[list[object]]:
    ((seconds, (ours, *_)),) = race({"": lambda _: greedy_reduct(X, y)}, range(RUNS)).values()
    peer_seconds, theirs = _peer(X, y)
    lead = peer_seconds / seconds

    def row(name: str, spent: float, reduct: list[int]) -> list[object]:
        return [labels, name, duration(spent), len(reduct), f"{dependency(X, y, reduct):g}"]

    return [
        [*row("roughdx", seconds, ours), ""],
        [*row(f"scikit-rough {VERSION}", peer_seconds, theirs), times(lead)],
    ]


def _peer(X: np.ndarray, y: np.ndarray) -> tuple[float, list[int]]:
    # scikit-rough needs an older scikit-learn than roughdx does.
    command = ["uv", "run", "--quiet", "--isolated", "--no-project"]
    command += ["--with", f"scikit-rough=={VERSION}", "--with", "scikit-learn==1.6.*"]
    # With -I, no file beside the script can shadow a library.
    command += ["python", "-I", str(Path(__file__).with_name("greedy_peer.py"))]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.npz"
        np.savez(path, X=X, y=y)
        return json.loads(subprocess.check_output([*command, str(path), str(RUNS)]))
