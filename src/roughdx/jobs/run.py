"""What the Snakefile calls: the keyed paths of results, and the start of a run and of a job."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from roughdx.analyses.study import Study
from roughdx.config.params import load_params
from roughdx.data.tables.download import fetch
from roughdx.errors import RoughdxError, explained
from roughdx.jobs.job import Job, result_folder, step_id
from roughdx.jobs.keys import WHOLE, RunKeys, settings_key
from roughdx.jobs.needs import Needs
from roughdx.jobs.preflight import checked_shapes
from roughdx.jobs.runner import run_script
from roughdx.models.shape import Shape
from roughdx.provenance.environment import refresh
from roughdx.provenance.keys import HOME, PACKAGE, RESULTS, software, source
from roughdx.provenance.publish import discard_undrawn
from roughdx.provenance.records import RECORD, read_json
from roughdx.provenance.versioning import in_git, record, require_samples, stage_ignored

SAMPLES = Path("data/samples")
SCRIPTS = HOME / "workflow/scripts"
# Stands in for a table that is still to be downloaded.
UNKNOWN_SHAPE = Shape(5_000, 50, 50, 2)


class Run:
    def __init__(self, workflow: Any, overrides: dict[str, Any], shell: Callable[[str], Any]):
        if overrides:
            raise RoughdxError(
                "--config and --configfile are invisible to DVC, so a result made with them could "
                "not be traced. Edit params.yaml, or use `dvc exp run -S key=value`."
            )
        require_samples(SAMPLES)
        if HOME != PACKAGE:  # Jobs import this checkout, also under `dvc exp run --temp`.
            paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.keys, self._shell = RunKeys(load_params()), shell
        self.studies, self._shapes = self.keys.studies, checked_shapes(self.keys)
        self._display = software(report=True)
        self._lock = FileLock(RESULTS / ".lock", timeout=0, thread_local=False)
        self._workflow = workflow

    def _is_executing(self) -> bool:
        """Not in a dry run, a listing such as `--dag`, or a process that a run has started."""
        workflow = self._workflow
        return bool(workflow.executor_plugin) and workflow.is_main_process and not workflow.dryrun

    def _start(self) -> None:
        """Take the folder for this run, and get and record its data."""
        try:
            self._lock.acquire()
        except Timeout:
            raise RoughdxError("Another run is at work in this folder. Wait for it.") from None
        for study in self.studies.values():
            fetch(study.config.data)
        self._shapes = checked_shapes(self.keys)
        if in_git():
            custom = self.keys.custom_code
            stage_ignored(custom.modules)
            for raw in [*self.keys.private_sources, *(source(str(path)) for path in custom.data)]:
                record(raw)
        refresh()
        discard_undrawn()

    def result(self, rule: Any, study: Study | None = None, **wildcards: Any) -> list[str]:
        """A rule's outputs under the current keys. `KeyedSettings` settings give a wildcard its key."""
        filled = {
            key: one if isinstance(one, str) else settings_key(one)
            for key, one in wildcards.items()
        }
        known = self.keys.wildcards[study.name] if study else self.keys.whole
        return [str(path).format(**known, **filled) for path in rule.output]

    def raw(self, study: Study, role: str = "table") -> list[str]:
        """A study's raw file, as a rule's input.

        Every graph of jobs asks for one, so the run starts here. An `onstart` handler would be
        dropped by a team's own handler, by `module` and by `--no-hooks`.
        """
        if self._is_executing() and not self._lock.is_locked:
            with explained():
                self._start()
        path = self.keys.sources[study.name].get(role, {}).get("path")
        return [path] if path and Path(path).exists() else []

    def shape(self, study: Study) -> Shape:
        return self._shapes.get(study.name, UNKNOWN_SHAPE)

    def asking(self, needs: Callable[[Any], Needs]) -> dict[str, Any]:
        """A rule's resources, which double when a job is tried again."""
        return {
            "mem_mb": lambda wildcards, threads, attempt: (
                attempt * needs(wildcards).megabytes(threads)
            ),
            "runtime": lambda wildcards, threads, attempt: (
                attempt * needs(wildcards).minutes(threads)
            ),
        }

    def script(self, name: str, given: dict[str, Any]) -> None:
        """Run a rule's script. `given` are the variables that Snakemake has for the job."""
        wildcards, params = dict(given["wildcards"].items()), dict(given["params"].items())
        study = self.studies.get(wildcards.get("study", WHOLE))
        self._require_current(study, wildcards, params)
        raws = self.keys.sources[study.name] if study else {}
        files = {role: list(map(str, paths)) for role, paths in given["input"].items()}
        sources = {role: raw for role, raw in raws.items() if f"raw_{role}" in files}
        files = {role: paths for role, paths in files.items() if not role.startswith("raw_")}
        code_used = self._display if "display" in wildcards else self.keys.software
        folder = result_folder(given["output"][0])
        job = Job(folder, wildcards, params, files, sources, code_used, given["threads"])
        if code := run_script(SCRIPTS / name, job, Path(given["log"][0])):
            # The job has said why. Snakemake adds a traceback to any failure but its shell's.
            self._shell(f"exit {code} # from {name}")

    def _require_current(
        self, study: Study | None, wildcards: dict[str, str], params: dict[str, Any]
    ) -> None:
        """A cluster's job reads params.yaml anew, and must not file new settings under old keys."""
        now = dict(self.keys.wildcards[study.name] if study else self.keys.whole)
        now |= {key: settings_key(used) for key, used in params.items()}
        now |= (
            {"design": settings_key(study.design(wildcards.get("scheme", "cv")))} if study else {}
        )
        if any(wildcards[key] != now[key] for key in wildcards.keys() & now.keys()):
            raise RoughdxError("Params, data, code or libraries changed during the run. Run again.")
        unknown = {key for used in params.values() for key in used.keys} - set(
            study.keys if study else ()
        )
        assert not unknown, f"no key covers {unknown}: see `Analysis.models_used`"


def by_step(results: Iterable[list[str]]) -> dict[str, list[str]]:
    """Results as a rule's named inputs."""
    return {step_id(result_folder(files[0])): files for files in results}


def with_sources(files: Iterable[str]) -> list[str]:
    """These files and all that they were made from: Snakemake would not miss a deleted one."""
    found, seen = list(files), set[Path]()
    for folder in map(result_folder, found):
        if folder not in seen and (folder / RECORD).exists():
            seen.add(folder)
            with suppress(ValueError, KeyError):  # The job that reads a damaged record names it.
                found += read_json(folder / RECORD)["read"]
    return list(dict.fromkeys(found))
