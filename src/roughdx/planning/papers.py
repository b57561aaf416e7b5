"""The steps of the papers' experiments, and the judging of their claims."""

from typing import Any

from roughdx.candidates import first
from roughdx.config import dotted, plain
from roughdx.planning.study import Settings, StudyPlan, kind_of


def add_papers(plan: StudyPlan) -> None:
    for part in (_explain, _networks, _trainers, _curves, _ranking, _claims):
        part(plan)


def _explain(plan: StudyPlan) -> None:
    for model, settings in plan.models.items():
        if plain(settings)["inputs"] != "all":
            used = first(plan.reduct())
            plan.add("explain_reduct", params=used, inputs={"cases": plan.cases})
        if plain(settings)["kind"] == "rule_network":
            used = plan.nesting(settings)
            plan.add("explain_rules", model, params=used, inputs={"cases": plan.cases})


def _networks(plan: StudyPlan) -> None:
    if asked := plan.study.networks:
        compared = plan.models | plan.params.variants_of(plan.name)
        trained = {
            f"model/{model}": plan.train("cv", model, settings)
            for model, settings in compared.items()
            if kind_of(settings).is_network
        }
        baseline = {f"{plan.home}.networks.baseline": asked.baseline}
        plan.add("compare_networks", params=baseline, inputs={"cases": plan.cases} | trained)


def _trainers(plan: StudyPlan) -> None:
    if asked := plan.study.trainers:
        settings = first(plan.params.model(asked.model))
        settings = {key: value for key, value in settings.items() if not key.endswith(".trainer")}
        plan.add("compare_trainers", asked.model, params=plan.seed | settings, inputs=plan.shared())


def _ranges_among(settings: Settings, columns: list[str]) -> Settings:
    """A range needs both its ends, and an experiment may give a model other columns."""

    def kept(ranges: Any) -> Any:
        if isinstance(ranges, list):
            return list(map(kept, ranges))
        return {low: high for low, high in ranges.items() if low in columns and high in columns}

    return {key: kept(one) if key.endswith(".ranges") else one for key, one in settings.items()}


def _curves(plan: StudyPlan) -> None:
    if asked := plan.study.learning_curve:
        home = f"{plan.home}.learning_curve"
        design = dotted(home, asked, without=("models", "features"))
        for model in asked.models:
            for name, features in asked.features.items():
                settings = plan.nesting(plan.params.model(model)) | design
                settings = _ranges_among(settings, features) if features else settings
                settings[f"{home}.features"] = {name: features}
                inputs = {"cases": plan.cases}
                plan.add("learning_curve", f"{model}.{name}", params=settings, inputs=inputs)


def _ranking(plan: StudyPlan) -> None:
    if asked := plan.study.ranking:
        design = dotted(f"{plan.home}.ranking", asked, without=("models",))
        ranked = {
            f"model/{model}": plan.add(
                "rank_components",
                model,
                params=plan.seed | first(_ranges_among(plan.params.model(model), [])) | design,
                inputs=plan.shared(),
            )
            for model in asked.models
        }
        plan.add("score_ranking", params=design, inputs={"cases": plan.cases} | ranked)


def _claims(plan: StudyPlan) -> None:
    if claims := plan.study.claims:
        scored = (step for step in plan.steps if not step.rule.startswith("train_"))
        inputs = {f"{step.rule}/{step.name}": step for step in scored}
        plan.add("judge_claims", params={f"{plan.home}.claims": claims}, inputs=inputs)
