"""The steps of one study. Each step gets only the settings that it uses."""

from pathlib import Path
from typing import Any

from roughdx.catalog import KINDS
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
        self._known: dict[tuple[str, str], Step] = {}
        self.seed: Settings = {"seed": params.seed}
        self.models = {model: params.model(model) for model in params.models_of(name)}
        self.cases = self._read()
        self._score("cv", dotted("evaluation", params.evaluation), list(self.models))
        if holdout := self.study.holdout:
            design = dotted(f"{self.home}.holdout", holdout, without=("models",))
            self._score("holdout", design, holdout.models or list(self.models))
        for part in (self._explain, self._networks, self._trainers, self._curves, self._ranking):
            part()
        if self.study.claims:
            scored = (
                step for step in self.steps if step.rule not in ("train_network", "train_baseline")
            )
            inputs = {f"{step.rule}/{step.name}": step for step in scored}
            self._add(
                "judge_claims", params={f"{self.home}.claims": self.study.claims}, inputs=inputs
            )

    def _add(self, rule: str, name: str = "all", **parts: Any) -> Step:
        """Add a step, unless an earlier part of the study already has."""
        if (rule, name) not in self._known:
            self._known[rule, name] = Step(self.name, rule, name, self.software, **parts)
            self.steps.append(self._known[rule, name])
        return self._known[rule, name]

    def _read(self) -> Step:
        data, home = self.study.data, f"{self.home}.data"
        if not Path(data.path).exists():
            raise RoughdxError(
                f"params.yaml: {home}.path: there is no file {data.path}. "
                "If it is under DVC, run `dvc pull`."
            )
        images = Path(data.path).is_dir()
        other = TABLE_ONLY if images else IMAGES_ONLY
        for key in sorted(data.model_fields_set.intersection(other)):
            form = "a folder of images" if images else "a table"
            raise RoughdxError(f"params.yaml: {home}.{key}: does not apply to {form}.")
        if not images and data.label is None:
            raise RoughdxError(f"params.yaml: {home}.label: this setting is required.")
        raw = source(data.path)
        if data.sha256 not in (None, raw["sha256"]):
            raise RoughdxError(f"{data.path} does not have the sha256 of {home}.sha256.")
        settings = dotted(home, data, without=("url", "sha256", *other))
        return self._add(
            "measure_cells" if images else "clean", params=settings, sources={"table": raw}
        )

    def _shared(self, scheme: str = "cv") -> dict[str, Step]:
        return {"cases": self.cases, "splits": self._known["split", scheme]}

    def _reduct(self) -> Settings:
        return self.seed | dotted("reduct", self.params.reduct)

    def _train(self, scheme: str, model: str, settings: Settings) -> Step:
        settings, inputs = self.seed | settings, self._shared(scheme)
        # A model with reduct settings of its own selects for itself.
        if self._reduct().keys() <= settings.keys():
            reducts = self._add("select_reduct", scheme, params=self._reduct(), inputs=inputs)
            inputs = inputs | {"reducts": reducts}
        rule = "train_network" if _is_network(settings) else "train_baseline"
        return self._add(rule, f"{scheme}.{model}", params=settings, inputs=inputs)

    def _score(self, scheme: str, design: Settings, models: list[str]) -> None:
        self._add("split", scheme, params=self.seed | design, inputs={"cases": self.cases})
        trained = {f"model/{name}": self._train(scheme, name, self.models[name]) for name in models}
        reducts = self._known.get(("select_reduct", scheme))
        selected = {"reducts": reducts} if reducts else {}
        self._add(f"score_{scheme}", inputs=self._shared(scheme) | selected | trained)

    def _explain(self) -> None:
        for model, settings in self.models.items():
            if plain(settings)["inputs"] == "reduct":
                self._add("explain_reduct", params=self._reduct(), inputs={"cases": self.cases})
            if plain(settings)["kind"] == "rule_network":
                used = self.seed | settings
                self._add("explain_rules", model, params=used, inputs={"cases": self.cases})

    def _networks(self) -> None:
        if asked := self.study.networks:
            compared = self.models | self.params.variants_of(self.name)
            trained = {
                f"model/{model}": self._train("cv", model, settings)
                for model, settings in compared.items()
                if _is_network(settings)
            }
            baseline = {f"{self.home}.networks.baseline": asked.baseline}
            self._add("compare_networks", params=baseline, inputs=trained)

    def _trainers(self) -> None:
        if asked := self.study.trainers:
            settings = self.params.model(asked.model)
            settings = {
                key: value for key, value in settings.items() if not key.endswith(".trainer")
            }
            self._add(
                "compare_trainers", asked.model, params=self.seed | settings, inputs=self._shared()
            )

    def _curves(self) -> None:
        if asked := self.study.learning_curve:
            home = f"{self.home}.learning_curve"
            design = dotted(home, asked, without=("models", "features"))
            for model in asked.models:
                for name, features in asked.features.items():
                    settings = self.seed | self.params.model(model) | design
                    settings[f"{home}.features"] = {name: features}
                    inputs = {"cases": self.cases}
                    self._add("learning_curve", f"{model}.{name}", params=settings, inputs=inputs)

    def _ranking(self) -> None:
        if asked := self.study.ranking:
            design = dotted(f"{self.home}.ranking", asked, without=("models",))
            ranked = {
                f"model/{model}": self._add(
                    "rank_components",
                    model,
                    params=self.seed | self.params.model(model) | design,
                    inputs=self._shared(),
                )
                for model in asked.models
            }
            self._add("score_ranking", params=design, inputs={"cases": self.cases} | ranked)


def _is_network(settings: Settings) -> bool:
    return KINDS[plain(settings)["kind"]].is_network
