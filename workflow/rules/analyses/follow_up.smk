from roughdx.jobs.plan import Plan
from roughdx.settings import KeyedSettings

plan = Plan.current()
plan.report_each(
    "describe_follow_up",
    lambda study: plan.whole_and_each_named(study) if study.config.data.time else [],
)


rule describe_follow_up:
    input:
        cases=lambda w: [] if w.part else plan.cases(w),
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/describe_follow_up/all{part}-{key}/facts.json",
    log:
        "logs/{study}/{data}/describe_follow_up/all{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        label=lambda w: KeyedSettings(plan.study(w).config.data.label, {}),
    run:
        plan.run(locals())
