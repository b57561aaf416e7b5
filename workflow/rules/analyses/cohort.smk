from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("name_study")
plan.report_each("describe_cohort", plan.whole_and_each_named)
plan.report("size_study")


rule name_study:
    input:
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/name_study/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/name_study/all-{key}.log",
    resources:
        **plan.resources(),
    params:
        settings=lambda w: plan.study(w).naming(),
    run:
        plan.run(locals())


rule describe_cohort:
    input:
        cases=plan.cases,
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/describe_cohort/all{part}-{key}/facts.json",
    log:
        "logs/{study}/{data}/describe_cohort/all{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        show_levels=lambda w: plan.study(w).setting("show_levels"),
    run:
        plan.run(locals())


rule size_study:
    input:
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/size_study/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/size_study/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        settings=lambda w: plan.study(w).setting("expected_r2"),
    run:
        plan.run(locals())
