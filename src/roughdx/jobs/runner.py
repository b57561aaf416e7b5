"""Run jobs in a few lasting processes, forked from one that has imported the libraries.

Importing libraries and loading kernels takes longer than most jobs do, so a process that has
finished one job waits for the next.
"""

import atexit
import multiprocessing
import multiprocessing.forkserver
import os
import resource
import runpy
import sys
import tempfile
import threading
import time
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TextIO

from roughdx import internals
from roughdx.errors import RoughdxError, explained
from roughdx.jobs.job import Job, running
from roughdx.jobs.workers import dismiss_workers
from roughdx.provenance.reach import loaded_files, require_covered
from roughdx.provenance.records import DamagedResult

# Snakemake shares out the cores, and a job with several runs a process on each.
CAPPED = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")
# A process that has grown past this is ended, to give its memory back.
MOST_KEPT_MEGABYTES = 1000
# Starting a process polls the others. Of two threads that read one exit code, the later gets 255.
_POLLING = threading.Lock()


@dataclass(frozen=True)
class _Worker:
    process: Any
    pipe: Connection

    def end(self) -> int:
        """Let it exit, and return its exit code as a shell would give it."""
        self.pipe.close()
        wait([self.process.sentinel])
        with _POLLING:
            self.process.join()
        code = self.process.exitcode or 0
        return code if code >= 0 else 128 - code


_IDLE: list[_Worker] = []


@cache
def warm_up() -> Any:
    """Start the fork server, which imports the libraries while the caller goes on."""
    os.environ.update(dict.fromkeys((*CAPPED, "PYTHONSAFEPATH"), "1"))
    _make_room_for_socket()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["roughdx.jobs.preloaded"])
    multiprocessing.forkserver.ensure_running()
    atexit.register(_release_idle)  # Or multiprocessing would wait for them at exit.
    return context


def run_script(script: Path, job: Job, log: Path) -> int:
    """Run a script in another process, and return its exit code as a shell would give it."""
    with _POLLING:
        worker = _IDLE.pop() if _IDLE else _new_worker()
    with suppress(EOFError, ConnectionError):  # A job that fails ends its process.
        worker.pipe.send((script, job, log))
        if worker.pipe.recv():
            _IDLE.append(worker)
            return 0
    return worker.end()


def _new_worker() -> _Worker:
    ours, theirs = warm_up().Pipe()
    process = warm_up().Process(target=_serve, args=(theirs,))
    process.start()
    theirs.close()
    return _Worker(process, ours)


def _release_idle() -> None:
    for worker in _IDLE:
        worker.pipe.close()


def _make_room_for_socket() -> None:
    """Put the fork server's socket in /tmp if the usual folder exceeds a socket's path limit."""
    usual = tempfile.gettempdir()
    if len(os.fsencode(usual)) > 60:
        tempfile.tempdir = "/tmp"
        internals.get_temp_dir()
        tempfile.tempdir = usual


def _serve(pipe: Connection) -> None:
    """Run the jobs that come through the pipe, and answer each with whether more may follow."""
    while True:
        loaded = loaded_files()
        try:
            script, job, log = pipe.recv()
        except (EOFError, KeyboardInterrupt):
            return
        start = time.monotonic()
        with log.open("w", encoding="utf-8") as file:
            output: Any = _Tee(file, sys.stderr)
            with redirect_stdout(output), redirect_stderr(output):
                _run_logged(script, job, loaded)
        # Snakemake's `benchmark` would sample all jobs together, for a tenth of a short run's time.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes, seconds = (
            peak / (1e6 if sys.platform == "darwin" else 1e3),
            time.monotonic() - start,
        )
        log.with_suffix(".tsv").write_text(f"s\tmax_rss\n{seconds:.2f}\t{megabytes:.0f}\n")
        # A team's own code may have changed the state of any library.
        is_clean = "models/custom_estimator.py" not in loaded_files()
        is_kept = is_clean and "ROUGHDX_PROCESS_PER_JOB" not in os.environ
        pipe.send(is_kept and megabytes < MOST_KEPT_MEGABYTES)


def _run_logged(script: Path, job: Job, loaded_before: set[str]) -> None:
    """Run a job. If it fails, say why while its log is still open, and exit."""
    running[:] = [job]
    try:
        with explained(), job.recorded():
            _run(script, job)
            require_covered(loaded_files() - loaded_before, job.covered)
    except SystemExit as failure:
        sys.stderr.write(f"{failure.code}\n")
        sys.exit(1)
    except Exception:
        traceback.print_exc()
        sys.exit(1)


def _run(script: Path, job: Job) -> None:
    try:
        runpy.run_path(str(script), run_name="__main__")
    except DamagedResult:
        raise
    except RoughdxError as error:
        raise RoughdxError(f"{job.id}: {error}") from None
    finally:
        dismiss_workers()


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
