"""Rebuild a study from its raw data in a temporary folder, and compare."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from roughdx.config import PARAMS
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import SNAKEFILE
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger


def rerun(ledger: Ledger) -> str:
    rebuilt = _rebuild(ledger)
    # Other library versions may write other bytes for the same numbers.
    same_libraries = rebuilt.libraries == ledger.libraries
    for id, step in rebuilt.steps.items() if same_libraries else ():
        ours = ledger.steps[id]
        for name, expected in step["outputs"].items():
            if ours["outputs"].get(name) != expected:
                moved = _moved(ledger, rebuilt)
                raise RoughdxError(f"{ours['folder']}/{name} differs from a rebuild. {moved}")
    if moved := _moved(ledger, rebuilt):
        cause = "" if same_libraries else " The library versions differ too."
        raise RoughdxError(f"{REPORTS / LEDGER} differs from a rebuild. {moved}{cause}")
    artifacts = "artifacts and the same " if same_libraries else ""
    return f"a rebuild from the raw data gives the same {artifacts}{len(ledger.facts):,} facts"


def _moved(ledger: Ledger, rebuilt: Ledger) -> str:
    old, new = ({id: fact.value for id, fact in one.facts.items()} for one in (ledger, rebuilt))
    moved = (id for id in old | new if old.get(id) != new.get(id))
    if rebuilt.libraries != ledger.libraries:
        moved = (id for id in moved if not id.endswith(".methods.software.text"))
    return next((f"{id} is reported as {old.get(id)}, but is {new.get(id)}." for id in moved), "")


def _rebuild(ledger: Ledger) -> Ledger:
    raws = {Path(raw["path"]) for step in ledger.steps.values() for raw in step["sources"].values()}
    with tempfile.TemporaryDirectory(prefix="roughdx-") as temporary:
        # Deep enough that a path such as ../cases.csv stays inside.
        folder = Path(temporary, *["study"] * max(raw.parts.count("..") for raw in raws))
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PARAMS, folder / PARAMS)
        for raw in (raw for raw in raws if not raw.is_absolute()):
            link = Path(os.path.normpath(folder / raw))
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                link.symlink_to(raw.resolve())
        done = subprocess.run(
            [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--cores", "all"],
            cwd=folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RoughdxError(f"The rebuild failed:\n{done.stderr[-2000:]}")
        return Ledger.load(folder / REPORTS / LEDGER)
