from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("explain_models")
plan.report("count_attributes")


rule explain_models:
    input:
        unpack(plan.compared),
        cases=plan.cases,
        scores=lambda w: plan.result("score_cv", w.study),
    output:
        facts="results/{study}/{data}/explain_models/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/explain_models/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        primary=lambda w: plan.study(w).primary(),
        show_levels=lambda w: plan.study(w).setting("show_levels"),
        trainings=lambda w: plan.study(w).trainings(),
    run:
        plan.run(locals())


rule count_attributes:
    input:
        cases=plan.cases,
        splits=plan.splits,
    output:
        facts="results/{study}/{data}/count_attributes/all-{key}/facts.json",
        classes="results/{study}/{data}/count_attributes/all-{key}/predicted_classes.parquet",
    log:
        "logs/{study}/{data}/count_attributes/all-{key}.log",
    resources:
        **plan.resources(lambda w: plan.to_read(w, 30, 15)),
    params:
        settings=lambda w: plan.study(w).primary(),
    run:
        plan.run(locals())
