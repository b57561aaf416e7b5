"""What a run does before its first job: take the folder, and get and record its data."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from roughdx.data.tables.download import fetch
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.environment import refresh
from roughdx.provenance.keys import RESULTS, source
from roughdx.provenance.publish import discard_undrawn
from roughdx.provenance.versioning import in_git, record, stage_ignored


def start_run(keys: RunKeys) -> BaseFileLock:
    """Lock the folder, and fetch and record the data. The lock holds while the caller keeps it."""
    lock = FileLock(RESULTS / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise RoughdxError("Another run is at work in this folder. Wait for it.") from None
    for study in keys.studies.values():
        fetch(study.config.data)
    if in_git():
        custom = keys.custom_code
        stage_ignored([*custom.modules, *map(Path, keys.dictionaries)])
        for raw in [*keys.private_sources, *(source(str(path)) for path in custom.data)]:
            record(raw)
    refresh()
    discard_undrawn()
    return lock
