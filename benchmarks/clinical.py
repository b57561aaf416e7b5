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
from scipy import stats  # noqa: E402
from sklearn.model_selection import StratifiedKFold  # noqa: E402

from benchmarks import clinical_tables  # noqa: E402
from benchmarks.printing import machine, print_table  # noqa: E402
from roughdx.cli.starter.params import own_params  # noqa: E402
from roughdx.config.params import check_params  # noqa: E402
from roughdx.data.tables.cases import Cases  # noqa: E402
from roughdx.data.tables.clean import examine  # noqa: E402
from roughdx.data.tables.spec import Data  # noqa: E402
from roughdx.evaluation.calibration import slope  # noqa: E402
from roughdx.evaluation.fitting import fit_split  # noqa: E402
from roughdx.evaluation.metrics.auc import auc  # noqa: E402
from roughdx.evaluation.splits import Split  # noqa: E402
from roughdx.models.shape import Shape  # noqa: E402

OURS = ["auto", "bp", "ga_bp", "rs_ga_bp", "union_core", "rule_network", "rough_neuron"]
OURS += ["hidden_reduct", "logistic", "splines", "points", "naive_bayes"]
# Each peer's script, and the packages of its environment.
PEERS = {
    "ridge": ("clinical_peers.py", ["scikit-learn==1.9.1", "pandas"]),
    "catboost": ("clinical_peers.py", ["catboost==1.2.10"]),
    "ebm": ("clinical_peers.py", ["interpret-core==0.7.8"]),
    "autogluon": (
        "clinical_peers.py",
        ["autogluon.tabular[lightgbm,catboost,xgboost,fastai]==1.6.3"],
    ),
    "fasterrisk": ("points_peer.py", ["fasterrisk==0.1.10"]),
}
QUICK_PEERS = ["ridge", "catboost"]
# The models whose skill is shown table by table.
DETAILED = ["auto", "bp", "rs_ga_bp", "logistic", "splines", "points", *PEERS]
Result = tuple[np.ndarray, float, float]  # Risks, CPU seconds, and the share of columns used.


def folds_of(cases: Cases) -> np.ndarray:
    fold = np.empty(len(cases.y), dtype=int)
    strata = cases.y if cases.follow_up is None else cases.follow_up.status
    for at, (_, test) in enumerate(
        StratifiedKFold(5, shuffle=True, random_state=0).split(cases.X, strata)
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
        split = Split(0, at, np.flatnonzero(train), np.flatnonzero(~train))
        fitted = fit_split(training.build(cases, str(at)), cases, split)
        risk[~train] = fitted.predict_proba(cases.X[~train])[:, 1]
        if model.selects:
            used.append(len(set(fitted.preparer_.columns_)) / len(cases.features))
    return risk, time.process_time() - start, np.mean(used or [1])


def run_peer(python: str | None, packages: list[str], *arguments: str | Path) -> None:
    """Run a script with the given Python, or else in a new environment that has `packages`."""
    fresh = ["uv", "run", "--quiet", "--isolated", "--no-project"]
    fresh += [*(f"--with={package}" for package in packages), "python"]
    command = [*([python] if python else fresh), "-I", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr)


def peer(name: str, cases: Cases, cache: Path, python: str | None) -> Result:
    """Its result is kept under the hash of the table and of the peers' script."""
    file, packages = PEERS[name]
    script = Path(__file__).with_name(file)
    key = hashlib.sha256(cases.X.tobytes() + cases.y.tobytes() + script.read_bytes()).hexdigest()[
        :16
    ]
    table, result = cache / f"{key}.npz", cache / f"{key}-{name}.npz"
    if not result.exists():
        kinds = np.array(cases.categorical, dtype=int)
        np.savez(table, X=cases.X, y=cases.y, fold=folds_of(cases), categorical=kinds)
        run_peer(python, packages, script, name, table, result)
    saved = np.load(result)
    return saved["risk"], float(saved["seconds"]), 1


def scores(result: Result | None, y: np.ndarray) -> list[float]:
    if result is None:
        return [np.nan] * 5
    risk, seconds, used = result
    skill = 100 * (1 - ((risk - y) ** 2).mean() / y.var())
    return [skill, auc(y == 1, risk), slope(y == 1, risk), seconds, used]


def read(table: str, cache: Path) -> Cases:
    if (path := Path(table)).suffix != ".csv":
        clinical_tables.load(table).to_csv(path := cache / f"{table}.csv", index=False)
    return examine(Data(path=str(path), label="outcome", positive="yes", id=False))[0]


def mean_with_interval(gains: np.ndarray) -> str:
    """Student's 95% interval, with each table as one observation."""
    gains = gains[np.isfinite(gains)]
    if len(gains) < 2 or not gains.any():
        return ""
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    return f"{gains.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def print_results(models: list[str], tables: dict[str, Cases], results: np.ndarray) -> None:
    """`results` has the `scores` of each table and model."""
    skill, area, slopes, seconds, used = np.transpose(results, (2, 1, 0))
    ridge = skill[models.index("ridge")] if "ridge" in models else np.nan
    summary = [
        {
            "Model": f"`{name}`",
            "Tables": np.isfinite(skill[at]).sum(),
            "Mean Brier skill": f"{np.nanmean(skill[at]):.1f}",
            "Gain over `ridge`": mean_with_interval(skill[at] - ridge),
            "Lowest skill": f"{np.nanmin(skill[at]):.1f}",
            "Mean AUC": f"{np.nanmean(area[at]):.3f}",
            "Median slope": f"{np.nanmedian(slopes[at]):.2f}",
            "Columns": f"{np.nanmean(used[at]):.0%}",
            "CPU seconds": f"{np.nansum(seconds[at]):,.0f}",
        }
        for at, name in enumerate(models)
    ]
    print_table("Over all tables", list(summary[0]), [list(row.values()) for row in summary])
    shown = [at for at, name in enumerate(models) if name in DETAILED]
    header = ["Table", "Rows", "Positive", *(f"`{models[at]}`" for at in shown)]
    rows = [
        [name, f"{len(cases.y):,}", f"{cases.y.sum():,}", *(f"{skills[at]:.1f}" for at in shown)]
        for (name, cases), skills in zip(tables.items(), skill.T, strict=True)
    ]
    print_table("Brier skill on each table", header, rows)


def parse_options(about: str, models: list[str], files: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--models", nargs="+", default=models)
    parser.add_argument(
        "--tables",
        nargs="+",
        default=["untouched"],
        help=f"untouched, development, names of tables, or {files}",
    )
    parser.add_argument(
        "--cache", type=Path, default=Path(".benchmark_cache"), help="for the peers' results"
    )
    parser.add_argument("--peer-python", help="a Python that has the peers, in place of a new one")
    options = parser.parse_args()
    options.cache.mkdir(exist_ok=True)
    return options


def main() -> None:
    options = parse_options(__doc__, OURS + QUICK_PEERS, "CSV files whose `outcome` is yes or no")
    names = [name for given in options.tables for name in clinical_tables.SETS.get(given, [given])]
    tables = {Path(name).stem: read(name, options.cache) for name in names}
    smallest = min(tables.values(), key=lambda cases: cases.X.size)
    for model in options.models:
        if model not in PEERS:
            ours(model, smallest)  # It compiles the kernels, which no time should include.
    results = []
    for table, cases in tables.items():
        fits = (
            peer(model, cases, options.cache, options.peer_python)
            if model in PEERS
            else ours(model, cases)
            for model in options.models
        )
        results.append([scores(fit, cases.y) for fit in fits])
        print(table, *(f"{row[0]:.1f}" for row in results[-1]), file=sys.stderr, flush=True)
    print(machine())
    print_results(options.models, tables, np.array(results))


if __name__ == "__main__":
    main()
