"""Copy results between a study and its temporary DVC experiments, whole or not at all.

Each experiment works on its own copies, so nothing that another run deletes can fail it.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from roughdx.provenance.keys import RESULTS
from roughdx.provenance.records import (
    RECORD,
    UNDRAWN,
    DamagedResult,
    intact_record,
    output_hash,
    read_json,
)

# Where a result is put together and checked before it takes its place.
INCOMING = RESULTS / ".incoming"


def results_lock(study: Path = Path()) -> BaseFileLock:
    """The lock for adding results to a study folder from outside, and for pruning them."""
    return FileLock(study / RESULTS / ".sharing.lock")


def discard_incoming(study: Path = Path()) -> None:
    """Delete what a killed copy left behind. The caller holds the lock."""
    shutil.rmtree(study / INCOMING, ignore_errors=True)


def copy_result(folder: Path, source: Path, target: Path) -> None:
    """Copy a result from one study folder to another, if it is sound and the target lacks it.

    A result that cannot be copied is simply made again when it is needed. Copy inputs first:
    Snakemake remakes a result that is older than its inputs.
    """
    if (target / folder / RECORD).exists() or not (source / folder / RECORD).exists():
        return
    draft = target / INCOMING
    with suppress(OSError, DamagedResult, ValueError, LookupError, TypeError), results_lock(target):
        try:
            discard_incoming(target)
            shutil.copytree(source / folder, draft, copy_function=shutil.copyfile)
            # The copy is what is checked, since another run may be writing the original.
            record = intact_record(draft)
            same_inputs = all(
                output_hash(read_json(target / upstream / RECORD)) == record["input_hashes"][role]
                for role, upstream in record["inputs"].items()
            )
            is_whole = UNDRAWN not in record["outputs"]
            if same_inputs and is_whole and record["folder"] == folder.as_posix():
                (target / folder).parent.mkdir(parents=True, exist_ok=True)
                draft.rename(target / folder)  # This fails if a job there has begun to write.
        finally:
            discard_incoming(target)
