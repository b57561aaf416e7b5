"""The steps that every study has. Each step gets only the settings that it uses."""

from pathlib import Path
from typing import Any

from roughdx.candidates import varied
from roughdx.catalog import KINDS, Kind
from roughdx.config import Params, dotted, plain
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import Step, source
from roughdx.tables.spec import IMAGES_ONLY, TABLE_ONLY

Settings = dict[str, Any]


class StudyPlan:
    def __init__(self, params: Params, name: str, software: dict[str, Any]):
        self.params, self.name, self.software = params, name, software
        self.study, self.home = params.studies[name], f"studies.{name}"
        self.steps: list[Step] = []
        self.known: dict[tuple[str, str], Step] = {}
        self.seed: Settings = {"seed": params.seed}
        self.models = {model: params.model(model) for model in params.models_of(name)}
        self.cases = self._read()
        self._score("cv", dotted("evaluation", params.evaluation), list(self.models))
        if holdout := self.study.holdout:
            design = dotted(f"{self.home}.holdout", holdout, without=("models",))
            self._score("holdout", design, holdout.models or list(self.models))

    def add(self, rule: str, name: str = "all", **parts: Any) -> Step:
        """Add a step, unless an earlier part of the study already has."""
        if (rule, name) not in self.known:
            self.known[rule, name] = Step(self.name, rule, name, self.software, **parts)
            self.steps.append(self.known[rule, name])
        return self.known[rule, name]

    def _read(self) -> Step:
        data, home, external = self.study.data, f"{self.home}.data", self.study.external
        raw = raw_source(data.path, home)
        images = Path(data.path).is_dir()
        other = TABLE_ONLY if images else IMAGES_ONLY
        for key in sorted(data.model_fields_set.intersection(other)):
            form = "a folder of images" if images else "a table"
            raise RoughdxError(f"params.yaml: {home}.{key}: does not apply to {form}.")
        if not images and data.label is None:
            raise RoughdxError(f"params.yaml: {home}.label: this setting is required.")
        if images and external:
            raise RoughdxError(f"params.yaml: {self.home}.external: is for tables, not images.")
        if data.sha256 not in (None, raw["sha256"]):
            raise RoughdxError(f"{data.path} does not have the sha256 of {home}.sha256.")
        settings = dotted(home, data, without=("url", "sha256", *other))
        if external and external.column:
            settings |= {f"{self.home}.external.column": external.column}
            settings |= {f"{self.home}.external.values": external.values}
        return self.add(
            "measure_cells" if images else "clean", params=settings, sources={"table": raw}
        )

    def shared(self, scheme: str = "cv") -> dict[str, Step]:
        return {"cases": self.cases, "splits": self.known["split", scheme]}

    def reduct(self) -> Settings:
        return self.seed | {f"reduct.{key}": value for key, value in self.params.reduct.items()}

    def nesting(self, settings: Settings, demand: Settings | None = None) -> Settings:
        """All that a fit needs, with the inner folds if it has anything to choose."""
        tuning, blend = dotted("tuning", self.params.tuning), kind_of(settings).members
        if blend or not varied(settings):
            del tuning["tuning.score"]
        nested = blend or varied(settings) or demand
        return self.seed | settings | (tuning if nested else {}) | (demand or {})

    def demand(self, model: str | None = None) -> Settings:
        asked = self.study.threshold
        if not asked or (model and model not in (asked.models or self.models)):
            return {}
        given = dotted(f"{self.home}.threshold", asked, without=("models",))
        given[f"{self.home}.prevalence"] = self.study.prevalence if asked.miss_cost else None
        return {key: value for key, value in given.items() if value is not None}

    def train(self, scheme: str, model: str, settings: Settings) -> Step:
        settings = self.nesting(settings, self.demand(model) if scheme == "cv" else None)
        inputs = self.shared(scheme)
        # A model selects for itself if it has reduct settings of its own, or inner folds.
        if self.reduct().keys() <= settings.keys() and not varied(self.reduct()):
            reducts = self.add("select_reduct", scheme, params=self.reduct(), inputs=inputs)
            inputs = inputs | ({} if "tuning.folds" in settings else {"reducts": reducts})
        kind = kind_of(settings)
        rule = "train_network" if kind.is_network else "train_baseline"
        rule = "train_auto" if kind.members else rule
        return self.add(rule, f"{scheme}.{model}", params=settings, inputs=inputs)

    def trained(self) -> dict[str, Step]:
        return {f"model/{name}": self.train("cv", name, one) for name, one in self.models.items()}

    def _score(self, scheme: str, design: Settings, models: list[str]) -> None:
        self.add("split", scheme, params=self.seed | design, inputs={"cases": self.cases})
        trained = {f"model/{name}": self.train(scheme, name, self.models[name]) for name in models}
        reducts = self.known.get(("select_reduct", scheme))
        selected = {"reducts": reducts} if reducts else {}
        self.add(f"score_{scheme}", inputs=self.shared(scheme) | selected | trained)


def kind_of(settings: Settings) -> Kind:
    return KINDS[plain(settings)["kind"]]


def raw_source(path: str, home: str) -> dict[str, str]:
    if not Path(path).exists():
        raise RoughdxError(
            f"params.yaml: {home}.path: there is no file {path}. "
            "Paths start at the folder of params.yaml. If the file is under DVC, run `dvc pull`; "
            "`dvc exp run --temp` sees it only after `dvc add`."
        )
    return source(path)
