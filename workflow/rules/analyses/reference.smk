from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("score_gains", when=lambda study: study.config.reference)


rule score_gains:
    input:
        unpack(plan.compared),
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/score_gains/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_gains/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        reference=lambda w: plan.study(w).setting("reference"),
        primary=lambda w: plan.study(w).primary(),
        models=lambda w: plan.study(w).described(),
        demand=lambda w: plan.study(w).threshold_target(),
    run:
        plan.run(locals())
