"""What the Snakefile needs of the plan: paths, commands, and the checks before a run."""

import os
import shlex
import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from roughdx.config import load_params
from roughdx.errors import RoughdxError
from roughdx.planning.needs import Needs, needs_of
from roughdx.planning.preflight import require_within_limits
from roughdx.planning.run import Plan
from roughdx.planning.shape import require_readable, shape_of
from roughdx.provenance.keys import HOME, PACKAGE, RESULTS, Step
from roughdx.provenance.publish import LOGS
from roughdx.provenance.records import ORDER, RECORD, write_json
from roughdx.provenance.versioning import in_git, record, require_samples
from roughdx.runner import run_script
from roughdx.tables.download import fetch

SAMPLES = Path("data/samples")
SCRIPTS = HOME / "workflow/scripts"


class Launch:
    def __init__(self, overrides: dict[str, Any], shell: Callable[[str], Any]):
        if overrides:
            raise RoughdxError(
                "--config and --configfile are invisible to DVC, so a result made with them could "
                "not be traced. Edit params.yaml, or use `dvc exp run -S key=value`."
            )
        require_samples(SAMPLES)
        self._shell = shell
        if HOME != PACKAGE:  # Jobs import this checkout, also under `dvc exp run --temp`.
            paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        params = load_params()
        for study in params.studies.values():
            if study.enabled:
                fetch(study.data)
        self.plan = Plan(params)
        steps = chain(self.plan.steps, *self.plan.previews.values())
        self._by_key = {step.key: step for step in steps}
        self._shapes = {
            name: shape_of(params.studies[name], step) for name, step in self.plan.readings.items()
        }
        for step in (step for step in self.plan.steps if step.rule == "read_external"):
            require_readable(params.studies[step.study], step)
        require_within_limits(self.plan.steps, self._shapes)
        self._lock = FileLock(RESULTS / ".lock", timeout=0)

    @staticmethod
    def record(rule: str) -> str:
        return f"{RESULTS}/{{study}}/{{data}}/{rule}/{{name}}-{{key}}/{RECORD}"

    @staticmethod
    def log(rule: str) -> str:
        return f"{LOGS}/{{study}}/{{data}}/{rule}/{{name}}-{{key}}.log"

    @staticmethod
    def timing(rule: str) -> str:
        """Among the logs: a time differs from run to run, so it is no result."""
        return f"{LOGS}/{{study}}/{{data}}/{rule}/{{name}}-{{key}}.tsv"

    def threads(self, wildcards: Any) -> int:
        return self._needs(wildcards).threads

    def megabytes(self, wildcards: Any, threads: int, attempt: int) -> int:
        return attempt * self._needs(wildcards).megabytes(threads)

    def minutes(self, wildcards: Any, threads: int, attempt: int) -> int:
        return attempt * self._needs(wildcards).minutes(threads)

    def _needs(self, wildcards: Any) -> Needs:
        return needs_of(self._step(wildcards), self._shapes.get(wildcards.study))

    def run(self, script: str, output: list[str], log: list[str], threads: int) -> None:
        if code := run_script(SCRIPTS / script, [str(output[0]), str(threads)], str(log[0])):
            # The job has said why. Snakemake adds a traceback to any failure but its shell's.
            self._shell(f"exit {code} # from {script}")

    def inputs(self, wildcards: Any) -> list[str]:
        return [_record(step) for step in self._step(wildcards).inputs.values()]

    def _step(self, wildcards: Any) -> Step:
        if wildcards.key not in self._by_key:
            raise RoughdxError("This result is not one of the current params, data and code.")
        return self._by_key[wildcards.key]

    def targets(self, study: str | None = None) -> list[str]:
        """The report, and any result behind it that was deleted: Snakemake would not miss those."""
        records = list(map(_record, self.plan.previews[study] if study else self.plan.steps))
        return records if any(Path(end).exists() for end in records[-2:]) else records[-2:]

    def publishing(self, study: str | None = None) -> str:
        report = self.plan.previews[study][-1] if study else self.plan.report
        # In a plain process: a run with nothing to do should not wait for the libraries.
        line = shlex.join([sys.executable, "-P", str(SCRIPTS / "publish.py"), report.key])
        line = line.replace("{", "{{").replace("}", "}}")
        return f"{line} {study or ''} 2>&1 | tee {{log:q}} >&2"

    def start(self) -> None:
        """Take the folder for this run, record its data, and leave each job its order."""
        try:
            self._lock.acquire()
        except Timeout:
            raise RoughdxError("Another run is at work in this folder. Wait for it.") from None
        for raw in self.plan.sources if in_git() else ():
            record(raw)
        for step in self._by_key.values():
            write_json(step.folder / ORDER, step.describe())


def _record(step: Step) -> str:
    return (step.folder / RECORD).as_posix()
