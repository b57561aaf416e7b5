"""What the rule files call: a study's settings, the inputs that rules share, and resources.

A method that takes `wildcards` can serve as a rule's input function.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from roughdx.analyses.study import Study
from roughdx.errors import explained
from roughdx.jobs.finish import finish_run
from roughdx.jobs.graph import Graph, Snakemake
from roughdx.jobs.job import result_folder, step_id
from roughdx.jobs.needs import Needs
from roughdx.jobs.tries import earlier_tries, known_to_run
from roughdx.models.model import reduct_seconds
from roughdx.models.shape import Shape
from roughdx.models.training import Training
from roughdx.provenance.external_sets import suffix
from roughdx.provenance.known_tries import Known
from roughdx.provenance.records import RECORD, read_json
from roughdx.settings import KeyedSettings

# Stands in for a table that is still to be downloaded.
UNKNOWN_SHAPE = Shape(5_000, 50, 50, 2)
Inputs = dict[str, list[str]]


class Plan(Graph):
    _latest: ClassVar["Plan"]

    def __init__(self, snakemake: Snakemake, overrides: dict[str, Any]):
        super().__init__(snakemake, overrides)
        self._reported: dict[str, Callable[[Study], Iterable[dict[str, str]]]] = {}
        Plan._latest = self

    @classmethod
    def current(cls) -> "Plan":
        """The plan of the Snakefile that is being read."""
        return cls._latest

    def study(self, wildcards: Any) -> Study:
        return self.keys.studies[wildcards.study]

    def raw(self, wildcards: Any, role: str = "table") -> list[str]:
        self.start()
        path = self.keys.sources[wildcards.study].get(role, {}).get("path")
        return [path] if path and Path(path).exists() else []

    def parent(self, wildcards: Any) -> Inputs:
        """The file of the saved model that this model updates, if there is one."""
        role = f"parent/{wildcards.model}"
        return {f"raw_{role}": files} if (files := self.raw(wildcards, role)) else {}

    def cases(self, wildcards: Any) -> list[str]:
        rule = "measure_cells" if self.study(wildcards).is_of_images else "clean"
        return self.result(rule, wildcards.study)

    def external_cases(self, wildcards: Any) -> list[str]:
        """The cases of the job's external set, or of the study's only one if it has no name."""
        if wildcards.part.removeprefix(".") not in self.study(wildcards).externals:
            return []
        return self.result("read_external", wildcards.study, part=wildcards.part)

    def all_external_cases(self, wildcards: Any) -> Inputs:
        return {
            f"external{part}": self.result("read_external", wildcards.study, part=part)
            for part in map(suffix, self.study(wildcards).externals)
        }

    def external_predictions(self, wildcards: Any) -> Inputs:
        study, part = self.study(wildcards), wildcards.part
        return {
            f"model/{name}": self.result("predict_external", study.name, model=name, part=part)
            for name in study.models
        }

    @staticmethod
    def each_external(study: Study) -> list[dict[str, str]]:
        """The wildcards of a rule's job for each external set."""
        return [{"part": suffix(name)} for name in study.externals]

    @staticmethod
    def whole_and_each_named(study: Study) -> list[dict[str, str]]:
        """The wildcards of a rule's job for the study, and for each external set with a name."""
        return [{"part": suffix(name)} for name in dict.fromkeys(["", *study.externals])]

    def if_set(self, wildcards: Any, setting: str, rule: str) -> list[str]:
        """A rule's result if the study has this setting, and otherwise no input."""
        is_set = getattr(self.study(wildcards).config, setting)
        return self.result(rule, wildcards.study) if is_set else []

    def splits(self, wildcards: Any) -> list[str]:
        return self.result("split", wildcards.study, scheme=wildcards.get("scheme", "cv"))

    def groups(self, wildcards: Any, setting: str) -> list[str]:
        return self.result("read_groups", wildcards.study, setting=setting)

    def reducts(self, wildcards: Any) -> list[str]:
        """The shared reducts, unless the model has its own reduct settings, or inner folds."""
        training = self.training(wildcards).value
        if training.tuning or not self.study(wildcards).selects_as_shared(training.model):
            return []
        return self.result("select_reduct", wildcards.study, scheme=wildcards.scheme)

    def inner_reducts(self, wildcards: Any) -> list[str]:
        """The shared reducts of the inner folds, for a model that has such folds."""
        training = self.training(wildcards).value
        is_shared = self.study(wildcards).selects_as_shared(training.model)
        if not (training.tuning and training.model.selects and is_shared):
            return []
        return self.result("select_inner_reducts", wildcards.study, scheme=wildcards.scheme)

    def training(self, wildcards: Any) -> KeyedSettings[Training]:
        study, scheme = self.study(wildcards), wildcards.get("scheme", "cv")
        return study.training(study.all_models[wildcards.model], with_threshold=scheme != "holdout")

    def trained(
        self, wildcards: Any, models: Iterable[str], scheme: str = "cv", role: str = "model"
    ) -> Inputs:
        """The predictions of these models, under the names `<role>/<model>`."""
        study, inputs = self.study(wildcards), {}
        for name in models:
            kind = study.all_models[name].kind
            family = "auto" if kind.members else "network" if kind.is_network else "baseline"
            rule = f"train_{family}"
            inputs[f"{role}/{name}"] = self.result(rule, study.name, scheme=scheme, model=name)
        return inputs

    def compared(self, wildcards: Any) -> Inputs:
        """The cross-validated predictions of all the models that the study compares."""
        return self.trained(wildcards, self.study(wildcards).models)

    def each_model(self, wildcards: Any, rule: str, models: Iterable[str] | None = None) -> Inputs:
        """A rule's result for each of these models, or for each that the study compares."""
        names = self.study(wildcards).models if models is None else models
        return {f"model/{name}": self.result(rule, wildcards.study, model=name) for name in names}

    def report(self, rule: str, when: Callable[[Study], object] = lambda study: True) -> None:
        """Have the report show the facts of this rule, for the studies that meet `when`."""
        self.report_each(rule, lambda study: [{}] if when(study) else [])

    def report_each(self, rule: str, jobs: Callable[[Study], Iterable[dict[str, str]]]) -> None:
        """Have the report show the facts of a rule's several jobs.

        `jobs` gives each one's wildcards.
        """
        self._reported[rule] = jobs

    def reported(self, scope: str, without: Iterable[str] = ()) -> Inputs:
        """The results whose facts are reported, by step id, except for the rules `without`."""
        results = (
            self.result(rule, study.name, **wildcards)
            for study in self.keys.studies_of(scope)
            for rule in sorted(self._reported.keys() - set(without))
            for wildcards in self._reported[rule](study)
        )
        return {step_id(result_folder(files[0])): files for files in results}

    def libraries(self) -> KeyedSettings[dict[str, str]]:
        """The versions of all libraries, for a job that reports them."""
        return KeyedSettings(self.keys.software["libraries"], {})

    @cached_property
    def known(self) -> Known:
        """The tries known when this run began."""
        with explained():
            return known_to_run(self._snakemake.workflow.is_main_process, bool(self._lock))

    def earlier_tries(self, wildcards: Any) -> KeyedSettings[dict[str, Any]]:
        self.start()
        study = self.study(wildcards)
        earlier = earlier_tries(study, self.keys.sources[study.name], self.known.tries)
        return KeyedSettings(earlier, {})

    def whole_run(self) -> KeyedSettings[dict[str, Any]]:
        """What provenance.json states once for all its steps."""
        return KeyedSettings(self.keys.software | {"settings": self.keys.settings}, {})

    @property
    def targets(self) -> dict[str, str]:
        """The scope that each of the last rules publishes, by the rule's name."""
        return {f"study_{name}": f"{name}.alone" for name in self.keys.studies} | {"all": "all"}

    def publish(self, scope: str, log: str) -> None:
        """Check the last results and publish them, in this process, which has all it needs."""
        folders, failure = list(map(result_folder, self.last_results(scope))), None
        try:
            with explained():
                message = "\n".join(finish_run(scope, self.run_key, folders, self.known))
        except SystemExit as refusal:
            message = failure = str(refusal.code)
        Path(log).write_text(f"{message}\n", encoding="utf-8")
        print(message, file=sys.stderr, flush=True)
        if failure:
            self.fail(1, "publishing")

    def last_results(self, scope: str) -> list[str]:
        """The report and each study's documents. All else that is published lies upstream."""
        if self.experiment and not self.experiment.keeps_documents:
            return self.result("collect_facts", scope=scope)
        studies = self.keys.studies_of(scope)
        documents = (
            file for study in studies for file in self.result("write_documents", study.name)
        )
        return [*self.result("render_report", scope=scope), *documents]

    def to_publish(self, scope: str) -> list[str]:
        """The last results and all their inputs, listed so that Snakemake remakes any that is
        deleted.
        """
        reported = (file for files in self.reported(scope).values() for file in files)
        files, seen = [*self.last_results(scope), *reported], set[Path]()
        for folder in map(result_folder, files):
            if folder not in seen and (folder / RECORD).exists():
                seen.add(folder)
                with suppress(ValueError, KeyError):  # The job that reads the record names it.
                    files += read_json(folder / RECORD)["read"]
        return list(dict.fromkeys(files))

    def shape(self, wildcards: Any) -> Shape:
        return self.shapes.get(wildcards.study, UNKNOWN_SHAPE)

    def resources(
        self, needs: Callable[[Any], Needs] = lambda wildcards: Needs()
    ) -> dict[str, Any]:
        """A rule's memory and time, which double when a job is tried again."""
        return {
            "mem_mb": lambda wildcards, threads, attempt: (
                attempt * needs(wildcards).megabytes(threads)
            ),
            "runtime": lambda wildcards, threads, attempt: (
                attempt * needs(wildcards).minutes(threads)
            ),
        }

    def to_read(self, wildcards: Any, seconds: float = 0, predictions: int = 0) -> Needs:
        """What a job needs that reads the cases and so many predictions of each, and then works."""
        return Needs.to_read(self.shape(wildcards), predictions, seconds)

    def to_score(self, wildcards: Any) -> Needs:
        study = self.study(wildcards)
        return self.to_read(wildcards, 0, len(study.all_models) * study.evaluation.repeats)

    def to_select(self, wildcards: Any) -> Needs:
        study = self.study(wildcards)
        per_split = reduct_seconds(study.selection().value.reduct, self.shape(wildcards))
        return self.to_read(wildcards, per_split * study.design(wildcards.scheme).value.splits)

    def to_select_inside(self, wildcards: Any) -> Needs:
        study, shape = self.study(wildcards), self.shape(wildcards)
        seconds = (study.tuning.folds + 1) * reduct_seconds(study.selection().value.reduct, shape)
        splits = study.design(wildcards.scheme).value.splits
        return Needs.to_read(shape, 0, splits * seconds).shared_among(splits)

    def to_train(self, wildcards: Any) -> Needs:
        splits = self.study(wildcards).design(wildcards.scheme).value.splits
        return Needs.to_train(self.training(wildcards).value, splits, self.shape(wildcards))
