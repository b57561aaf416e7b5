"""Fit one method to one table in this process, and print the CPU time and the peak memory."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.base import clone

import roughdx
from benchmarks.problems import measurements

EPOCHS, GENERATIONS = 50, 5
_BP = {"epochs": EPOCHS}
_GA = {"generations": GENERATIONS}
METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "BP": ("BPClassifier", _BP),
    "GA-BP": ("GABPClassifier", _BP | _GA),
    "Binary GA-BP": ("BinaryGABPClassifier", _BP | _GA),
    "Greedy reduct": ("ReductSelector", {"search": "greedy"}),
    "Genetic reduct": ("ReductSelector", _GA),
    "Rough neurons": ("RoughNeuronClassifier", _BP),
    "Hidden reduct": ("HiddenReductClassifier", _BP | {"retrain": EPOCHS // 10}),
    "GA/AUC": ("GAAUCClassifier", _GA),
    "Union and core": ("UnionCoreClassifier", _BP),
    "Rule network": ("RuleNetworkClassifier", _BP),
    "Levenberg-Marquardt": ("BPClassifier", {"trainer": "levenberg_marquardt", "epochs": 5}),
}
# Repeat a fit until it has had this many runs and this much time, and keep the quickest.
_RUNS, _SECONDS = 3, 1.0


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def build(method: str) -> Any:
    name, settings = METHODS[method]
    return getattr(roughdx, name)(random_state=0, **settings)


def in_subprocess(method: str, rows: int, columns: int) -> Cost:
    command = [sys.executable, "-m", "benchmarks.one_fit", method, str(rows), str(columns)]
    return Cost(*json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1])))


def measure(method: str, rows: int, columns: int) -> Cost:
    """The memory includes the table, and excludes the interpreter with its loaded kernels."""
    model = build(method)
    clone(model).fit(*measurements(200, 8))
    # Loading the kernels left a peak of its own, which this resets.
    Path("/proc/self/clear_refs").write_text("5")
    baseline = _peak_megabytes()
    X, y = measurements(rows, columns)

    def fit() -> float:
        start = time.process_time()
        clone(model).fit(X, y)
        return time.process_time() - start

    seconds = [fit()]
    megabytes = _peak_megabytes() - baseline
    while len(seconds) < _RUNS or sum(seconds) < _SECONDS:
        seconds.append(fit())
    return Cost(min(seconds), megabytes)


def _peak_megabytes() -> float:
    # Unlike `getrusage`, this does not inherit the parent's peak.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
