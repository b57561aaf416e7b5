"""Time what users wait for, by the clock, beside a peer that is timed in the same run.

uv run --group benchmarks python -m benchmarks.speed [--against CHECKOUT] [PART ...]

CHECKOUT is another clone of roughdx in which `uv sync` has been run. Keep the machine idle.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import clinical_tables, synthetic
from benchmarks.one_fit import in_subprocess
from benchmarks.printing import duration, print_table

ROOT = Path(__file__).parents[1]
STUDIES = {"pima": "", "alzheimer": "", "pbc": "    threshold: {sensitivity: 0.9}\n"}
Line = tuple[str, float, str, float]


@dataclass(frozen=True)
class Install:
    """A checkout of roughdx, and the folder of the programs of its environment."""

    checkout: Path
    programs: Path

    def seconds(self, folder: Path, *commands: list[object], **variables: str) -> float:
        environment = os.environ | {"DVC_NO_ANALYTICS": "1", "PYTHONPATH": f"{self.checkout}/src"}
        environment |= {"PATH": f"{self.programs}{os.pathsep}{os.environ['PATH']}"} | variables
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        start = time.perf_counter()
        for command in commands:
            done = subprocess.run(
                list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True
            )
            if done.returncode:
                sys.exit(f"{command} failed:\n{done.stderr}")
        return time.perf_counter() - start


OURS = Install(ROOT, Path(sys.executable).parent)
RUN: list[object] = ["snakemake", "--cores", "all"]


def new_study(install: Install, table: Path, more: str = "", name: str = "study") -> Path:
    home = Path(tempfile.mkdtemp(dir=table.parent))
    options = ["--data", table, "--label", "outcome", "--positive", "yes"]
    install.seconds(home, ["roughdx", "init", name, *options])
    with (home / name / "params.yaml").open("a") as params:
        params.write(more)
    return home / name


def clinical_table(name: str, scratch: Path) -> Path:
    clinical_tables.load(name).to_csv(path := scratch / f"{name}.csv", index=False)
    return path


def compile_kernels(install: Install, scratch: Path) -> None:
    """Kernels are compiled once for each install, and `default_run` counts that time."""
    study = new_study(install, clinical_table("pbc", scratch), STUDIES["pbc"])
    edit(study, "repeats: 5", "repeats: 1")
    edit(study, "folds: 10", "folds: 2")
    install.seconds(study, RUN)


def edit(study: Path, old: str, new: str) -> None:
    (study / "params.yaml").write_text((study / "params.yaml").read_text().replace(old, new, 1))


def studies(installs: list[Install], scratch: Path) -> Iterator[Line]:
    for install in installs:
        compile_kernels(install, scratch)
    for name, more in STUDIES.items():
        table = clinical_table(name, scratch)
        work = f"A study of `{name}`{' with a threshold' if more else ''}"
        folders = [new_study(install, table, more) for install in installs]
        times = [install.seconds(at, RUN) for install, at in zip(installs, folders, strict=True)]
        yield from beside_other(work, times)
        script = ["python", ROOT / "benchmarks/plain_script.py", table, "outcome"]
        yield work, times[0], "The plain script", OURS.seconds(scratch, script)
        if name == "pima":
            pairs = list(zip(installs, folders, strict=True))
            yield from beside_other(
                "Nothing to do", [install.seconds(at, RUN) for install, at in pairs]
            )
            work = "One model's setting edited, to `dvc metrics diff`"
            yield from beside_other(work, [after_an_edit(*pair) for pair in pairs])


def after_an_edit(install: Install, study: Path) -> float:
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    install.seconds(study, ["git", "add", "."], ["git", *author, "commit", "-m", "Run"])
    edit(study, "conditions: 5", "conditions: 4")
    return install.seconds(study, RUN, ["dvc", "metrics", "diff"])


def default_run(installs: list[Install], scratch: Path) -> Iterator[Line]:
    """Of each checkout's last commit, with no kernel compiled and nothing cached."""
    times = []
    for install in installs:
        home = Path(tempfile.mkdtemp(dir=scratch))
        install.seconds(home, ["git", "clone", "--quiet", install.checkout, "clone"])
        clone = Install(home / "clone", install.programs)
        times.append(clone.seconds(clone.checkout, RUN, XDG_CACHE_HOME=str(home / "cache")))
    yield from beside_other("The default run, in a fresh clone", times)


def reading(installs: list[Install], scratch: Path) -> Iterator[Line]:
    table = synthetic.table(700_000, 50)
    table.write_csv(scratch / "large.csv")
    table.write_parquet(scratch / "large.parquet")
    options = ["--label", "diagnosis", "--positive", "ill", "--id", "patient_id"]
    for form, file in (("CSV", "large.csv"), ("Parquet", "large.parquet")):
        command = ["roughdx", "inspect", file, *options]
        times = [install.seconds(scratch, command) for install in installs]
        yield from beside_other(f"`inspect` of 700,000 × 50, from {form}", times)


def predicting(installs: list[Install], scratch: Path) -> Iterator[Line]:
    table = pl.read_csv(ROOT / "data/samples/wdbc.csv")
    outcome = (
        pl.when(pl.col("diagnosis") == "malignant").then(pl.lit("yes")).otherwise(pl.lit("no"))
    )
    table.with_columns(outcome=outcome).drop("diagnosis").write_csv(scratch / "wdbc.csv")
    study = new_study(OURS, scratch / "wdbc.csv")
    edit(
        study,
        "bp, rs_bp, ga_bp, rs_ga_bp, svm, logistic, splines, naive_bayes, random_forest, points",
        "logistic",
    )
    edit(study, "repeats: 5", "repeats: 1")
    OURS.seconds(study, RUN)
    rows = np.random.default_rng(0).integers(len(table), size=1_000_000)
    table.drop("diagnosis")[rows].write_csv(file := scratch / "million.csv")
    peer = OURS.seconds(study, ["python", "-c", f"import polars; polars.read_csv({str(file)!r})"])
    for model in ("logistic", "auto"):
        command = ["roughdx", "predict", file, "--model", model, "-o", f"{model}.csv"]
        work = f"`predict` on a million rows, with `{model}`"
        yield work, OURS.seconds(study, command), "polars reading the file", peer


def growth(installs: list[Install], scratch: Path) -> Iterator[Line]:
    for method, rows in (("Genetic reduct", 700_000), ("Rule network", 5_000)):
        (small, small_mb), (large, large_mb) = (
            in_subprocess(method, n, 30) for n in (rows // 10, rows)
        )
        work = f"{method} on {rows:,} rows ({large_mb:.1f} MB)"
        yield work, large, f"A tenth of the rows ({small_mb:.1f} MB)", small


def beside_other(work: str, times: list[float]) -> Iterator[Line]:
    yield work, times[0], "The other checkout" if times[1:] else "", times[-1]


PARTS = {part.__name__: part for part in (studies, default_run, reading, predicting, growth)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    installs = [OURS]
    if options.against:
        installs.append(Install(options.against.resolve(), options.against.resolve() / ".venv/bin"))
    rows, scratch = [], Path(tempfile.mkdtemp(prefix="roughdx-speed-"))
    try:
        for part in options.parts or PARTS:
            for work, ours, peer, theirs in PARTS[part](installs, scratch):
                beside = [peer, duration(theirs), f"{ours / theirs:.2f}"] if peer else [""] * 3
                rows.append([work, duration(ours), *beside])
                print(*rows[-1], sep="; ", file=sys.stderr)
    finally:
        shutil.rmtree(scratch)
    print_table("Wall times", ["Work", "Time", "Beside", "Its time", "Ratio"], rows)


if __name__ == "__main__":
    main()
