from roughdx.jobs.plan import Plan
from roughdx.jobs.needs import Needs

plan = Plan.current()
plan.report_each(
    "explain_rules",
    lambda study: [
        {"model": name} for name, model in study.models.items() if model.kind.name == "rule_network"
    ],
)


rule explain_rules:
    input:
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/explain_rules/{model}-{key}/facts.json",
    log:
        "logs/{study}/{data}/explain_rules/{model}-{key}.log",
    resources:
        **plan.resources(lambda w: Needs.to_train(plan.training(w).value, 0, plan.shape(w))),
    params:
        settings=lambda w: plan.study(w).training(plan.study(w).models[w.model]),
        show_levels=lambda w: plan.study(w).setting("show_levels"),
    run:
        plan.run(locals())
