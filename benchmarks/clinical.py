"""roughdx and its peers on the same five folds of public clinical tables.

uv run --group benchmarks python -m benchmarks.clinical

Our models have the settings that `roughdx init` writes for each table.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path

for library in "OMP", "OPENBLAS", "MKL":  # Before they are imported, here and in the peers.
    os.environ[f"{library}_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
from ruamel.yaml import YAML  # noqa: E402
from sklearn.model_selection import StratifiedKFold  # noqa: E402

from benchmarks import clinical_tables  # noqa: E402
from benchmarks.printing import machine, print_table  # noqa: E402
from roughdx.cli.starter.params import own_params  # noqa: E402
from roughdx.config.params import check_params  # noqa: E402
from roughdx.data.tables.cases import Cases  # noqa: E402
from roughdx.data.tables.clean import examine  # noqa: E402
from roughdx.data.tables.spec import Data  # noqa: E402
from roughdx.evaluation.calibration import slope  # noqa: E402
from roughdx.evaluation.metrics.auc import auc  # noqa: E402
from roughdx.models.shape import Shape  # noqa: E402

OURS = ["auto", "bp", "ga_bp", "rs_ga_bp", "union_core", "rule_network", "rough_neuron"]
OURS += ["hidden_reduct", "logistic", "points", "naive_bayes"]
PEERS = ["ridge", "catboost", "ebm", "autogluon", "fasterrisk"]
PACKAGES = ["autogluon.tabular[lightgbm,catboost,xgboost,fastai]==1.6.3", "interpret-core==0.7.8"]
Result = tuple[np.ndarray, float, float]  # Risks, CPU seconds, and the share of columns used.


def folds_of(cases: Cases) -> np.ndarray:
    fold = np.empty(len(cases.y), dtype=int)
    for at, (_, test) in enumerate(
        StratifiedKFold(5, shuffle=True, random_state=0).split(cases.X, cases.y)
    ):
        fold[test] = at
    return fold


def ours(name: str, cases: Cases) -> Result | None:
    """None for a table past the model's limits."""
    params = check_params(YAML(typ="safe").load(own_params("s", {"path": "", "label": "y"}, cases)))
    model, shape = params.known[name], Shape(len(cases.y), len(cases.features), cases.inputs, 2)
    if any(limit.found > limit.most for limit in model.limits(shape)):
        return None
    training, fold = params.study("s").training(model).value, folds_of(cases)
    risk, used, start = np.empty(len(fold)), [], time.process_time()
    for at in range(5):
        train = fold != at
        fitted = training.build(cases, str(at)).fit(
            cases.X[train], cases.y[train], cases.groups[train]
        )
        risk[~train] = fitted.predict_proba(cases.X[~train])[:, 1]
        if model.selects:
            used.append(len(set(fitted.preparer_.columns_)) / len(cases.features))
    return risk, time.process_time() - start, np.mean(used or [1])


def peer(name: str, cases: Cases, cache: Path, python: str | None) -> Result:
    """Its result is kept under the hash of the table and of the peers' script."""
    script, packages = Path(__file__).with_name("clinical_peers.py"), PACKAGES
    if name == "fasterrisk":  # It pins old libraries, so it shares no environment.
        script, packages = script.with_name("points_peer.py"), ["fasterrisk==0.1.10"]
    key = hashlib.sha256(cases.X.tobytes() + cases.y.tobytes() + script.read_bytes()).hexdigest()[
        :16
    ]
    table, result = cache / f"{key}.npz", cache / f"{key}-{name}.npz"
    if not result.exists():
        kinds = np.array(cases.categorical, dtype=int)
        np.savez(table, X=cases.X, y=cases.y, fold=folds_of(cases), categorical=kinds)
        fresh = [
            "uv",
            "run",
            "--quiet",
            "--isolated",
            "--no-project",
            *(f"--with={one}" for one in packages),
            "python",
        ]
        command = [*([python] if python else fresh), "-I", script, name, table, result]
        subprocess.run(command, check=True, stdout=sys.stderr)
    saved = np.load(result)
    return saved["risk"], float(saved["seconds"]), 1


def scores(result: Result | None, y: np.ndarray) -> list[float]:
    if result is None:
        return [np.nan] * 5
    risk, seconds, used = result
    skill = 100 * (1 - ((risk - y) ** 2).mean() / y.var())
    return [skill, auc(y == 1, risk), slope(y == 1, risk), seconds, used]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=OURS + PEERS)
    parser.add_argument(
        "--tables",
        nargs="+",
        default=clinical_tables.NAMES,
        help="names, or CSV files whose `outcome` is yes or no",
    )
    parser.add_argument(
        "--cache", type=Path, default=Path(".benchmark_cache"), help="for the peers' results"
    )
    parser.add_argument("--peer-python", help="a Python that has the peers, in place of a new one")
    options = parser.parse_args()
    options.cache.mkdir(exist_ok=True)
    found = []
    for table in options.tables:
        if (path := Path(table)).suffix != ".csv":
            clinical_tables.load(table).to_csv(path := options.cache / f"{table}.csv", index=False)
        cases = examine(Data(path=str(path), label="outcome", positive="yes", id=False))[0]
        results = (
            peer(name, cases, options.cache, options.peer_python)
            if name in PEERS
            else ours(name, cases)
            for name in options.models
        )
        found.append([scores(result, cases.y) for result in results])
        print(path.stem, *(f"{one[0]:.1f}" for one in found[-1]), file=sys.stderr, flush=True)
    skill, area, slopes, seconds, used = np.transpose(found, (2, 1, 0))
    print(machine())
    header = [
        "Model",
        "Tables",
        "Mean Brier skill",
        "Lowest",
        "Mean AUC",
        "Median slope",
        "Columns",
        "CPU seconds",
    ]
    rows = [
        [
            name,
            np.isfinite(skill[at]).sum(),
            f"{np.nanmean(skill[at]):.1f}",
            f"{np.nanmin(skill[at]):.1f}",
            f"{np.nanmean(area[at]):.3f}",
            f"{np.nanmedian(slopes[at]):.2f}",
            f"{np.nanmean(used[at]):.0%}",
            f"{np.nansum(seconds[at]):,.0f}",
        ]
        for at, name in enumerate(options.models)
    ]
    print_table("Over all tables", header, rows)
    each = [
        [Path(table).stem, *(f"{one:.1f}".replace("nan", "") for one in row)]
        for table, row in zip(options.tables, skill.T, strict=True)
    ]
    print_table("Brier skill", ["Table", *options.models], each)


if __name__ == "__main__":
    main()
