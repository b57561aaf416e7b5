"""Run a study from Python, with the workflow that the shell runs."""

import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from roughdx.api.results import Results, load
from roughdx.api.study_folder import prepare
from roughdx.errors import RoughdxError

_PROGRESS = re.compile(r"\d+ of \d+ jobs done")


def run_study(
    frame: Any,
    folder: str | PathLike[str],
    *,
    label: str,
    positive: Any = None,
    models: Sequence[str] | Mapping[str, dict[str, Any]] | None = None,
    cores: int | None = None,
    **settings: Any,
) -> Results:
    """Compare models on a polars or pandas frame, in an ordinary study folder.

    `label` is the column of diagnoses, and `positive` the disease. `models` lists names from the
    starting params.yaml, or maps new names to their settings. Any other key of a study, of its
    `data` or of the shared sections is a keyword too, such as `id="patient"`,
    `threshold={"sensitivity": 0.95}` or `evaluation={"repeats": 2}`. All cores are used, unless
    `cores` is given.

    With `time="years"` and `horizon=5`, the study is of the risk of an event by that horizon.
    `label` is then the status, `positive` the event, and `competing` lists any competing events.

    Another call on the same folder reruns only what has changed, and keeps edits to params.yaml.
    """
    if cores is not None and (type(cores) is not int or cores < 1):
        raise RoughdxError(f"cores: should be a whole number from 1, not {cores!r}.")
    home = Path(folder).expanduser().resolve()
    try:
        study = prepare(
            home, frame, {"label": label, "positive": positive, "models": models} | settings
        )
    except OSError as error:
        raise RoughdxError(f"{error.filename or home}: {error.strerror or error}") from None
    _run_workflow(home, cores)
    return load(home, study)


def _run_workflow(folder: Path, cores: int | None) -> None:
    """Relay the workflow's output, which a notebook would not show by itself."""
    command = [sys.executable, "-P", "-m", "snakemake", "--cores", str(cores or "all")]
    print(f"Running the study in {folder}.", file=sys.stderr, flush=True)
    output = []
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as workflow:
        try:
            for line in workflow.stdout or ():
                print(line, end="", file=sys.stderr, flush=True)
                output.append(line)
        except KeyboardInterrupt:
            # Wait for it to stop, so that the next call finds the folder free.
            workflow.send_signal(signal.SIGINT)
            workflow.communicate()
            raise
    if workflow.returncode:
        message = "".join(line for line in output if not _PROGRESS.match(line))
        reason = message.partition("roughdx: ")[2] or message
        raise RoughdxError(reason.strip() or f"The workflow ended with code {workflow.returncode}.")
