"""roughdx and survival peers on the same five folds of tables with follow-up.

uv run --group benchmarks python -m benchmarks.timed

Our models have the settings that `roughdx init` writes for each table.
"""

# It must come first, since it limits the threads of the libraries.
from benchmarks.clinical import folds_of, mean_with_interval, ours, parse_options, run_peer  # isort: skip

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import timed_tables
from benchmarks.printing import machine, print_table
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import examine
from roughdx.data.tables.spec import Data
from roughdx.methods.survival.incidence import reverse_kaplan_meier

OURS = ["auto", "cox", "bp", "rs_ga_bp", "logistic", "boosting", "points"]
PEERS = ["survival_forest", "survival_boost"]
PACKAGES = ["scikit-survival==0.28.0", "hazardous==0.2.0"]


def read(table: str, cache: Path) -> tuple[str, Cases]:
    """`table` is the name of a public table, or `FILE.csv:HORIZON`."""
    if table in timed_tables.SOURCES:
        frame, horizon = timed_tables.load(table)
        frame.to_csv(path := cache / f"{table}.csv", index=False)
    else:
        file, _, number = table.rpartition(":")
        path, horizon = Path(file), float(number)
    has_competing = (pd.read_csv(path)["status"] == 2).any()
    data = Data(
        path=str(path),
        label="status",
        positive="1",
        id=False,
        time="years",
        horizon=horizon,
        **({"competing": ["2"]} if has_competing else {}),
    )
    return path.stem, examine(data)[0]


def peer(name: str, cases: Cases, cache: Path, python: str | None) -> tuple[np.ndarray, float]:
    """Its risks and CPU seconds, which are kept under a hash of the table and the peers' script."""
    follow_up, script = cases.follow_up, Path(__file__).with_name("timed_peers.py")
    arrays = {
        "X": cases.X,
        "time": follow_up.time,
        "status": follow_up.status,
        "horizon": np.array(follow_up.horizon),
        "fold": folds_of(cases),
        "categorical": np.array(cases.categorical, dtype=int),
    }
    contents = b"".join(array.tobytes() for array in arrays.values()) + script.read_bytes()
    key = hashlib.sha256(contents).hexdigest()[:16]
    table, result = cache / f"{key}.npz", cache / f"{key}-{name}.npz"
    if not result.exists():
        np.savez(table, **arrays)
        run_peer(python, PACKAGES, script, name, table, result)
    saved = np.load(result)
    return saved["risk"], float(saved["seconds"])


def skill(risk: np.ndarray, cases: Cases) -> float:
    """Brier skill in percent, weighted by Kaplan and Meier's chance of being uncensored."""
    follow_up = cases.follow_up
    uncensored = reverse_kaplan_meier(follow_up.time, follow_up.status)
    weights = follow_up.known / uncensored.before(follow_up.time.clip(max=follow_up.horizon))
    overall = np.average(cases.y, weights=weights)
    return 100 * (1 - weights @ (risk - cases.y) ** 2 / (weights @ (overall - cases.y) ** 2))


def main() -> None:
    options = parse_options(__doc__, OURS + PEERS, "FILE.csv:HORIZON with `years` and `status`")
    names = [name for given in options.tables for name in timed_tables.SETS.get(given, [given])]
    tables = dict(read(name, options.cache) for name in names)
    smallest = min(tables.values(), key=lambda cases: cases.X.size)
    skills, seconds = np.empty((2, len(options.models), len(tables)))
    for row, model in enumerate(options.models):
        if model not in PEERS:
            ours(model, smallest)  # It compiles the kernels, which no time should include.
        for column, cases in enumerate(tables.values()):
            risk, seconds[row, column], *_ = (
                peer(model, cases, options.cache, options.peer_python)
                if model in PEERS
                else ours(model, cases)
            )
            skills[row, column] = skill(risk, cases)
    lines = [[name, *map("{:.1f}".format, row)] for name, row in zip(tables, skills.T, strict=True)]
    lines.append(["**Mean**", *map("{:.2f}".format, skills.mean(axis=1))])
    lines.append(["Gain of the first", *(mean_with_interval(skills[0] - row) for row in skills)])
    lines.append(["CPU seconds", *map("{:,.1f}".format, seconds.sum(axis=1))])
    print(machine())
    print_table("Brier skill", ["Table", *(f"`{name}`" for name in options.models)], lines)


if __name__ == "__main__":
    main()
