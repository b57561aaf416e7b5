"""From params.yaml to the steps of a run. Each step gets only the settings that it uses."""

from pathlib import Path
from typing import Any

from roughdx.catalog import KINDS
from roughdx.config import Params, dotted
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import Step, software, source

# Study names start with a letter, so this one cannot clash.
WHOLE = "_whole"


class Plan:
    """`steps` are in an order in which they can run; the last renders the report."""

    def __init__(self, params: Params):
        self.params = params
        self.steps: list[Step] = []
        self.software = software()
        for name, study in params.studies.items():
            if study.enabled:
                self._study(name)
        used = {upstream for step in self.steps for upstream in step.inputs.values()}
        ends = {step.id: step for step in self.steps if step not in used}
        facts = self._add(WHOLE, "collect_facts", inputs=ends)
        self.report = Step(WHOLE, "render_report", "all", software(True), inputs={"facts": facts})
        self.steps.append(self.report)

    def _add(self, study: str, rule: str, name: str = "all", **parts: Any) -> Step:
        self.steps.append(Step(study, rule, name, self.software, **parts))
        return self.steps[-1]

    def _study(self, name: str) -> None:
        params, study, home = self.params, self.params.studies[name], f"studies.{name}"
        if not Path(study.data.path).is_file():
            raise RoughdxError(
                f"params.yaml: {home}.data.path: there is no file {study.data.path}. "
                "If it is under DVC, run `dvc pull`."
            )
        cases = self._add(
            name,
            "clean",
            params=dotted(f"{home}.data", study.data),
            sources={"table": source(study.data.path)},
        )
        models = params.models_of(name)
        findings = [self._scheme(cases, "cv", dotted("evaluation", params.evaluation), models)]
        if any(params.model(model)[f"models.{model}.inputs"] == "reduct" for model in models):
            findings += [
                self._add(name, "explain_reduct", params=self._reduct(), inputs={"cases": cases})
            ]
        if study.holdout:
            design = dotted(f"{home}.holdout", study.holdout, without=("models",))
            findings += [self._scheme(cases, "holdout", design, study.holdout.models or models)]
        if study.claims:
            inputs = {step.rule: step for step in [cases, *findings]}
            self._add(name, "judge_claims", params={f"{home}.claims": study.claims}, inputs=inputs)

    def _reduct(self) -> dict[str, Any]:
        return {"seed": self.params.seed, **dotted("reduct", self.params.reduct)}

    def _scheme(self, cases: Step, scheme: str, design: dict[str, Any], models: list[str]) -> Step:
        """Split, select, train and score."""
        study = cases.study
        seed: dict[str, Any] = {"seed": self.params.seed}
        splits = self._add(study, "split", scheme, params=seed | design, inputs={"cases": cases})
        shared = {"cases": cases, "splits": splits}
        reducts, trained = None, {}
        for model in models:
            settings, inputs = seed | self.params.model(model), shared
            # A model with reduct settings of its own selects for itself.
            if self._reduct().keys() <= settings.keys():
                reducts = reducts or self._add(
                    study, "select_reduct", scheme, params=self._reduct(), inputs=shared
                )
                inputs = shared | {"reducts": reducts}
            network = KINDS[settings[f"models.{model}.kind"]].is_network
            rule = "train_network" if network else "train_baseline"
            trained[f"model/{model}"] = self._add(
                study, rule, f"{scheme}.{model}", params=settings, inputs=inputs
            )
        selected = {"reducts": reducts} if reducts else {}
        return self._add(study, f"score_{scheme}", inputs=shared | selected | trained)
