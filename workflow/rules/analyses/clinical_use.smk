from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("score_clinical_use")


rule score_clinical_use:
    input:
        unpack(plan.compared),
        cases=plan.cases,
        splits=plan.splits,
    output:
        facts="results/{study}/{data}/score_clinical_use/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_clinical_use/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        demand=lambda w: plan.study(w).threshold_target(),
        prevalence=lambda w: plan.study(w).setting("prevalence"),
    run:
        plan.run(locals())
