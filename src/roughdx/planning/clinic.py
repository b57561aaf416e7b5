"""The steps that say how the models would serve in practice, and how they were studied."""

from roughdx.config import dotted
from roughdx.errors import RoughdxError
from roughdx.planning.study import Settings, StudyPlan, raw_source


def add_clinic(plan: StudyPlan) -> None:
    for part in (_use, _external, _methods):
        part(plan)


def _prevalence(plan: StudyPlan) -> Settings:
    stated = plan.study.prevalence
    return {f"{plan.home}.prevalence": stated} if stated else {}


def _use(plan: StudyPlan) -> None:
    inputs = plan.shared() | plan.trained()
    plan.add("score_use", params=plan.demand() | _prevalence(plan), inputs=inputs)


def _external(plan: StudyPlan) -> None:
    if not (asked := plan.study.external):
        return
    home, sources = f"{plan.home}.external", dict(plan.cases.sources)
    if asked.path:
        sources["external"] = raw_source(asked.path, home)
        same_sheet = asked.sheet == plan.study.data.sheet
        if sources["external"]["sha256"] == sources["table"]["sha256"] and same_sheet:
            raise RoughdxError(f"params.yaml: {home}.path: this is the study's own table.")
    settings, study = plan.cases.params | dotted(home, asked), {"cases": plan.cases}
    cases = plan.add("read_external", params=settings, sources=sources, inputs=study)
    tested = {
        role: plan.add(
            "predict_external",
            role.partition("/")[2],
            inputs={"external": cases, "model": step},
        )
        for role, step in plan.trained().items()
    }
    plan.add("score_external", params=plan.seed, inputs={"external": cases} | tested)


def _methods(plan: StudyPlan) -> None:
    inputs = plan.shared() | plan.trained() | {"use": plan.known["score_use", "all"]}
    if external := plan.known.get(("read_external", "all")):
        inputs["external"] = external
    plan.add("write_methods", inputs=inputs)
