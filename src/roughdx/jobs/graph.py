"""The keyed path of each rule's result, worked out from the rule's own inputs and params.

A key covers the keys of the job's inputs, its settings, and the code and libraries that its script
can reach. Rule files are in no key: all that they give a job is.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from roughdx.config.params import load_params
from roughdx.errors import RoughdxError, explained
from roughdx.jobs.cores import most_cores
from roughdx.jobs.experiment import Experiment
from roughdx.jobs.job import Job, result_folder
from roughdx.jobs.keys import RunKeys, identities
from roughdx.jobs.preflight import checked_shapes
from roughdx.jobs.runner import run_script, warm_up
from roughdx.jobs.start import start_run
from roughdx.models.model import Model
from roughdx.provenance.keys import HOME, PACKAGE, key_of
from roughdx.provenance.reach import Reach, reach_of
from roughdx.provenance.versioning import require_samples
from roughdx.provenance.workspace import in_temporary_copy, study_home
from roughdx.settings import KeyedSettings

SAMPLES = Path("data/samples")
SCRIPTS = "workflow/scripts"
SHARED_SCRIPTS = dict.fromkeys(("train_network", "train_baseline", "train_auto"), "train")
SHARED_SCRIPTS["score_external_gains"] = "score_gains"
# An input whose name starts so is a raw file. Its bytes go into the key, and not its path.
RAW = "raw_"


@dataclass(frozen=True)
class Snakemake:
    """The objects of a Snakefile that the library needs, and must not import."""

    workflow: Any
    rules: Any
    shell: Callable[[str], Any]


class _Wildcards(dict[str, str]):
    """Stands in for the wildcards of Snakemake when a rule's params are asked for."""

    def __getattr__(self, name: str) -> str:
        return self[name]


@dataclass(frozen=True)
class Step:
    """A job as it is planned. `covered` has the files in its key, or in those of its inputs."""

    outputs: list[str]
    script: str
    settings: dict[str, KeyedSettings[Any]]
    inputs: dict[str, list[str]]
    sources: dict[str, dict[str, str]]
    reach: Reach
    covered: frozenset[str]


class Graph:
    def __init__(self, snakemake: Snakemake, overrides: dict[str, Any]):
        if overrides:
            raise RoughdxError(
                "--config and --configfile are invisible to DVC, so a result made with them could "
                "not be traced. Edit params.yaml, or use `dvc exp run -S key=value`."
            )
        require_samples(SAMPLES)
        if HOME != PACKAGE:  # Jobs import this checkout, also under `dvc exp run --temp`.
            paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.keys, self._snakemake = RunKeys(load_params()), snakemake
        self.run_key = self.keys.run  # Now, so that any later edit is noticed.
        if not self.keys.listing.exists() and not snakemake.workflow.output_settings.dryrun:
            warm_up()  # There will be jobs.
        self.experiment = Experiment(study_home(), self.keys) if in_temporary_copy() else None
        if self.experiment:
            self.experiment.borrow_preflight()
        self.shapes = checked_shapes(self.keys)
        self._steps: dict[str, Step] = {}
        self._by_folder: dict[Path, Step] = {}
        self._lock: object = None

    def result(self, rule: str, study: str | None = None, **wildcards: str) -> list[str]:
        """The outputs of a rule for the current settings, data and code."""
        return self._step(rule, study, wildcards).outputs

    def run(self, variables: dict[str, Any]) -> None:
        """Run a rule's script. `variables` are the `locals()` of the rule's `run` block."""
        folder, wildcards = (
            result_folder(variables["output"][0]),
            dict(variables["wildcards"].items()),
        )
        named = {key: wildcards[key] for key in wildcards.keys() - {"study", "data", "run", "key"}}
        step = self._step(folder.parent.name, wildcards.get("study"), named)
        # A cluster's job reads params.yaml anew, and must not file new settings under an old key.
        if result_folder(step.outputs[0]) != folder:
            raise RoughdxError("Params, data, code or libraries changed during the run. Run again.")
        job = Job(
            folder,
            wildcards,
            step.settings,
            step.inputs,
            step.sources,
            step.reach,
            step.covered,
            variables["threads"],
        )
        if code := run_script(HOME / step.script, job, Path(variables["log"][0])):
            self.fail(code, Path(step.script).name)
        elif self.experiment:
            self.experiment.hand_back(folder)

    def fail(self, code: int, origin: str) -> None:
        """Fail a job that has said why, by the shell: to any other, Snakemake adds a traceback."""
        self._snakemake.shell(f"exit {code} # from {origin}")

    def start(self) -> None:
        """Start the run when its graph of jobs is first asked for, unless it is only looked at.

        An `onstart` handler would be dropped by a team's own, by `module` and by `--no-hooks`.
        """
        workflow = self._snakemake.workflow
        executes = workflow.executor_plugin and workflow.is_main_process and not workflow.dryrun
        if executes and not self._lock:
            with explained():
                self._lock = start_run(self.keys)
                self.shapes = checked_shapes(self.keys)
                if workflow.local_exec:
                    _drop_default_rate_limit(workflow.scheduling_settings)
                    _limit_cores(workflow)

    def _step(self, rule: str, study: str | None, wildcards: dict[str, str]) -> Step:
        name = repr((rule, study, sorted(wildcards.items())))
        if name not in self._steps:
            self.start()
            step = self._steps[name] = self._planned(rule, study, wildcards)
            folder = result_folder(step.outputs[0])
            self._by_folder[folder] = step
            if self.experiment and self._lock:
                self.experiment.borrow(folder)
        return self._steps[name]

    def _planned(self, name: str, study: str | None, named: dict[str, str]) -> Step:
        rule = getattr(self._snakemake.rules, name)
        named = {"part": ""} | named  # Only the jobs of a named external set have a part.
        home = {"study": study, "data": self.keys.data[study]} if study else {"run": self.run_key}
        wildcards = home | named
        files = {
            role: [str(path) for path in ([paths] if isinstance(paths, str) else paths)]
            for role, paths in rule.rule.expand_input(wildcards)[0].items()
        }
        inputs = {
            role: paths for role, paths in files.items() if paths and not role.startswith(RAW)
        }
        raws = self.keys.sources[study] if study else {}
        sources = {role: raw for role, raw in raws.items() if RAW + role in files}
        settings = {role: get(_Wildcards(wildcards)) for role, get in rule.params.items()}
        keys = {key: value for setting in settings.values() for key, value in setting.keys.items()}
        unknown = keys.keys() - (self.keys.studies[study].keys if study else {}).keys()
        assert not unknown, f"the run's key does not cover {unknown}: see `Analysis.models_used`"
        modules = {"roughdx.jobs.runner"}
        values = _as_key_json({role: setting.value for role, setting in settings.items()}, modules)
        reach = reach_of(script := _script_of(name), *sorted(modules))
        key = key_of(list(inputs.items()), identities(sources), keys, values, reach.software)
        upstream = (self._by_folder[result_folder(paths[0])].covered for paths in inputs.values())
        outputs = [str(path).format(**home, **named, key=key) for path in rule.output]
        covered = frozenset(reach.files).union(*upstream)
        return Step(outputs, script, settings, inputs, sources, reach, covered)


def _drop_default_rate_limit(scheduling: Any) -> None:
    """No local run reaches Snakemake's 100 jobs a second, and its timer delays the exit by one."""
    limit = scheduling.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        scheduling.max_jobs_per_timespan = None


def _limit_cores(workflow: Any) -> None:
    if (limit := most_cores()) and limit < workflow.cores:
        workflow.resource_settings.cores = limit
        workflow.register_resource("_cores", limit)


def _script_of(rule: str) -> str:
    """A script has the name of its rule, unless several rules share it."""
    return f"{SCRIPTS}/{SHARED_SCRIPTS.get(rule, rule)}.py"


def _as_key_json(value: Any, modules: set[str]) -> Any:
    """Convert typed settings to JSON for a key, adding their classes' modules to `modules`."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_as_key_json(item, modules) for item in value]
    if isinstance(value, dict):
        return _as_key_json(list(value.items()), modules)
    modules.add(type(value).__module__)
    if isinstance(value, Model):
        modules.update(value.kind_modules)
        return [value.name, value.keys]
    if isinstance(value, BaseModel):
        return _as_key_json(dict(value), modules)
    assert is_dataclass(value), f"a key cannot describe {value!r}"
    return _as_key_json(
        {field.name: getattr(value, field.name) for field in fields(value)}, modules
    )
