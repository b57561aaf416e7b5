"""Run each job in a process of its own, forked from one that has already imported the libraries.

Importing scikit-learn and numba takes longer than most jobs do.
"""

import multiprocessing
import multiprocessing.util
import os
import resource
import runpy
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import TextIO

# Snakemake shares out the cores, and a job with several runs a process on each.
CAPPED = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")


def run_script(script: Path, arguments: list[str], log: str) -> int:
    """Return the exit code, as a shell would give it."""
    os.environ.update(dict.fromkeys((*CAPPED, "PYTHONSAFEPATH"), "1"))
    _make_room_for_socket()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["roughdx.preloaded"])
    job = context.Process(target=_work, args=(script, arguments, log))
    job.start()
    job.join()
    code = job.exitcode or 0
    return code if code >= 0 else 128 - code


@cache
def _make_room_for_socket() -> None:
    """The server's socket lies in a temporary folder, and its path may have about 100 bytes."""
    usual = tempfile.gettempdir()
    if len(os.fsencode(usual)) > 60:
        tempfile.tempdir = "/tmp"
        multiprocessing.util.get_temp_dir()
        tempfile.tempdir = usual


def _work(script: Path, arguments: list[str], log: str) -> None:
    file = Path(log).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stdout = sys.stderr = _Both(file, sys.stderr)
    sys.argv = [str(script), *arguments]
    runpy.run_path(str(script), run_name="__main__")
    # Snakemake's benchmark has the job's time, but the memory of all that is running.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB", file=file)
    file.flush()


class _Both:
    """What a job says goes to its log and to the terminal."""

    def __init__(self, *streams: TextIO):
        self.streams = streams

    def write(self, text: str) -> None:
        for stream in self.streams:
            stream.write(text)
            stream.flush()

    def flush(self) -> None:
        """Each write has."""
