"""Rebuild a study from its raw data in a temporary folder, and compare."""

import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from ruamel.yaml import YAML

from roughdx.analyses.try_counts import counted_ids
from roughdx.errors import RoughdxError
from roughdx.models.custom_code import local_code
from roughdx.provenance.facts import FACTS
from roughdx.provenance.keys import SNAKEFILE
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.records import read_json, write_whole
from roughdx.provenance.tries import TRIES, as_text, counted_tries
from roughdx.settings import PARAMS

# scikit-learn's probabilities pass through BLAS and libm, whose last bits depend on the CPU. They
# are rounded to single precision, which hides that for all but about one value in a million.
TOLERANCE = 1e-6
PROBABILITIES = ("predictions.csv", "notes.json", "final.json", "losses.json", "formula.json")
# The facts that are made of their values. Every other needs only their order, and must be exact.
TOLERATED = re.compile(
    r"(\w+\.(next_|horizon_|scaled_)?(brier|slope|intercept)(_low|_high)?|risks\.\w+"
    r"|\w*calibration(_curve)?\.(expected|observed\w*|ici)"
    r"|threshold\.(lowest|highest|final)|standing\.(gap|least|most|skill|gain\w*)"
    r"|(external_)?(gains\.(p|adjusted\w*)|calls\.threshold)"
    r"|importance\.\w+|external_recalibration\.\w+"
    r"|equation_(curves|contrasts)\.(ratio|across|below|above)\w*"
    r"|\w*risk_groups\.expected|baseline_hazards\.\w+"
    r"|effects\.risk|tries\w*\.(skill|corrected|low|high|gain\w*)"
    r"|equation\.\w+|formula_inputs\.reliance)"
)


def rerun(ledger: Ledger) -> str:
    raws = [Path(raw["path"]) for raw in ledger.sources]
    links = {raw: raw for raw in raws if not raw.is_absolute()}
    tries = tries_behind(ledger, Path.read_bytes)
    with rebuilt(PARAMS.read_bytes(), links, tries, own_modules=True) as folder:
        return compare(ledger, folder)


def tries_behind(ledger: Ledger, read: Callable[[Path], bytes]) -> bytes:
    """The text of the tries that the report counted, which a rebuild must start from."""
    ids = counted_ids(ledger.facts)
    return as_text(counted_tries(read(TRIES), ids)) if ids else b""


def compare(ledger: Ledger, folder: Path) -> str:
    """Compare the ledger's facts and artifacts with those of the rebuild in `folder`."""
    again = Ledger.load(folder / REPORTS / LEDGER)
    # Other library versions may write other bytes for the same numbers.
    same_libraries = again.libraries == ledger.libraries
    fault, near = first_changed_fact(ledger, again), 0
    for id, step in again.steps.items() if same_libraries else ():
        recorded = ledger.steps[id]
        for name, expected in step["outputs"].items():
            if name != FACTS and recorded["outputs"].get(name) != expected:
                path, near = Path(recorded["folder"], name), near + 1
                if not _files_agree(path, folder / step["folder"] / name):
                    raise RoughdxError(f"{path} differs from a rebuild. {fault}")
    if fault:
        cause = "" if same_libraries else " The library versions differ too."
        raise RoughdxError(f"{REPORTS / LEDGER} differs from a rebuild. {fault}{cause}")
    artifacts = "artifacts and the same " if same_libraries else ""
    caveat = f", but for probabilities within {TOLERANCE:g} in {near} files" if near else ""
    return (
        f"a rebuild from the raw data gives the same {artifacts}{len(ledger.facts):,} facts{caveat}"
    )


def _files_agree(original: Path, rebuild: Path) -> bool:
    if not original.name.endswith(PROBABILITIES):
        return False
    if not original.exists():  # A clone that has not been run has only the facts.
        return True
    if original.suffix == ".json":
        return _are_close(read_json(original), read_json(rebuild))
    old, new = (
        pl.read_csv(path, glob=False, infer_schema_length=None) for path in (original, rebuild)
    )
    return _are_close(old.to_dict(as_series=False), new.to_dict(as_series=False))


def _are_close(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return _are_close(list(old.items()), list(new.items()))
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return old == new or (len(old) == len(new) and all(map(_are_close, old, new)))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return old == new


def first_changed_fact(ledger: Ledger, again: Ledger) -> str:
    """Describe the first fact that differs in a rebuild, or return "" if none does."""
    return next((mismatch(ledger, again, id) for id in changed_facts(ledger, again)), "")


def mismatch(ledger: Ledger, again: Ledger, id: str) -> str:
    was, now = (run.facts[id].value if id in run.facts else None for run in (ledger, again))
    return f"{id} is reported as {was}, and the rebuild gives {now}."


def changed_facts(ledger: Ledger, again: Ledger) -> Iterator[str]:
    """The ids of the facts that differ in a rebuild, or that only one of the two runs has."""
    old, new = ({id: fact.value for id, fact in run.facts.items()} for run in (ledger, again))
    for id, fact in (again.facts | ledger.facts).items():
        was, now = old.get(id), new.get(id)
        tolerated = TOLERATED.fullmatch(f"{fact.row.table['name']}.{fact.column}")
        versions = id.endswith(".methods.software.text") and again.libraries != ledger.libraries
        if not (was == now or versions or (tolerated and _are_close(was, now))):
            yield id


@contextmanager
def rebuilt(
    params: bytes, links: dict[Path, Path], tries: bytes, own_modules: bool
) -> Iterator[Path]:
    """Run a study in a temporary folder, and yield that folder.

    `links` has the file for each path that `params` names, and `tries` is the tries file.

    With `own_modules`, a custom model may be imported from the current folder.
    """
    with tempfile.TemporaryDirectory(prefix="roughdx-") as temporary:
        # Deep enough that a path such as ../cases.csv stays inside.
        depth = max((path.parts.count("..") for path in links), default=0)
        (folder := Path(temporary, *["study"] * depth)).mkdir(parents=True, exist_ok=True)
        (folder / PARAMS).write_bytes(params)
        write_whole(folder / TRIES, tries)
        if own_modules:  # Their data is read from the folder of the run.
            models = YAML(typ="safe").load(params)["models"].values()
            links = links | {path: path for path in local_code(models).data}
        for name, raw in links.items():
            link = Path(os.path.normpath(folder / name))
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                link.symlink_to(raw.resolve())
        modules = [os.environ.get("PYTHONPATH"), str(Path.cwd()) if own_modules else None]
        process = subprocess.run(
            [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--cores", "all"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, modules))},
            capture_output=True,
            text=True,
        )
        if process.returncode:
            raise RoughdxError(f"The rebuild failed:\n{process.stderr[-2000:]}")
        yield folder
