"""Run each job in a process of its own, forked from one that has already imported the libraries.

Importing scikit-learn and numba takes longer than most jobs do.
"""

import multiprocessing
import os
import resource
import runpy
import sys
import tempfile
import threading
import time
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import TextIO

from roughdx import internals
from roughdx.errors import RoughdxError, explained
from roughdx.jobs.job import Job, running
from roughdx.jobs.workers import dismiss_workers
from roughdx.provenance.records import DamagedResult

# Snakemake shares out the cores, and a job with several runs a process on each.
CAPPED = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")
# Starting a process polls the others. Of two threads that read one exit code, the later gets 255.
_POLLING = threading.Lock()


def run_script(script: Path, job: Job, log: Path) -> int:
    """Run a script in a forked process, and return its exit code as a shell would give it."""
    os.environ.update(dict.fromkeys((*CAPPED, "PYTHONSAFEPATH"), "1"))
    _make_room_for_socket()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["roughdx.jobs.preloaded"])
    process = context.Process(target=_run_in_child, args=(script, job, log))
    with _POLLING:
        process.start()
    wait([process.sentinel])
    with _POLLING:
        process.join()
    code = process.exitcode or 0
    return code if code >= 0 else 128 - code


@cache
def _make_room_for_socket() -> None:
    """Put the fork server's socket in /tmp if the usual folder exceeds a socket's path limit."""
    usual = tempfile.gettempdir()
    if len(os.fsencode(usual)) > 60:
        tempfile.tempdir = "/tmp"
        internals.get_temp_dir()
        tempfile.tempdir = usual


def _run_in_child(script: Path, job: Job, log: Path) -> None:
    sys.stdout = sys.stderr = _Tee(log.open("w", encoding="utf-8"), sys.stderr)
    start = time.monotonic()
    running.append(job)
    with explained(), job.recorded():
        try:
            runpy.run_path(str(script), run_name="__main__")
        except DamagedResult:
            raise
        except RoughdxError as error:
            raise RoughdxError(f"{job.id}: {error}") from None
        finally:
            dismiss_workers()
    # Snakemake's `benchmark` would sample all the jobs together, for a tenth of a short run's time.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    log.with_suffix(".tsv").write_text(f"s\tmax_rss\n{time.monotonic() - start:.2f}\t{peak:.0f}\n")


class _Tee:
    """A stream that writes to several others, such as a job's log and the terminal."""

    def __init__(self, *streams: TextIO):
        self.streams = streams

    def write(self, text: str) -> None:
        for stream in self.streams:
            # On a terminal, it takes the place of the line of progress.
            stream.write("\x1b[K" + text if stream.isatty() else text)
            stream.flush()

    def flush(self) -> None:
        """Do nothing, because `write` has already flushed every stream."""
