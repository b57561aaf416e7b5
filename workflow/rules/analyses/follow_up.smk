from roughdx.jobs.plan import Plan
from roughdx.settings import KeyedSettings

plan = Plan.current()
plan.report("describe_follow_up", when=lambda study: study.config.data.time)


rule describe_follow_up:
    input:
        cases=plan.cases,
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/describe_follow_up/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/describe_follow_up/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        label=lambda w: KeyedSettings(plan.study(w).config.data.label, {}),
    run:
        plan.run(locals())
