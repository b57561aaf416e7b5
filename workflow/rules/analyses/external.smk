from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("read_external", when=lambda study: study.config.external)
plan.report("score_external", when=lambda study: study.config.external)
plan.report(
    "score_external_gains", when=lambda study: study.config.external and study.config.reference
)


rule read_external:
    input:
        cases=plan.cases,
        raw_table=lambda w: ancient(plan.raw(w)),
        raw_external=lambda w: ancient(plan.raw(w, "external")),
    output:
        cases="results/{study}/{data}/read_external/all-{key}/cases.parquet",
        names="results/{study}/{data}/read_external/all-{key}/names.json",
        facts="results/{study}/{data}/read_external/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/read_external/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        reading=lambda w: plan.study(w).reading(),
        external=lambda w: plan.study(w).setting("external"),
    run:
        plan.run(locals())


rule predict_external:
    input:
        cases=plan.cases,
        external=plan.external_cases,
        model=lambda w: plan.trained(w, [w.model])[f"model/{w.model}"],
    output:
        predictions="results/{study}/{data}/predict_external/{model}-{key}/predictions.csv",
        lacking="results/{study}/{data}/predict_external/{model}-{key}/lacking.json",
    log:
        "logs/{study}/{data}/predict_external/{model}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        training=plan.training,
    run:
        plan.run(locals())


rule score_external:
    input:
        unpack(lambda w: plan.each_model(w, "predict_external")),
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/score_external/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_external/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        seed=lambda w: plan.study(w).seeded(),
    run:
        plan.run(locals())


rule score_external_gains:
    input:
        unpack(lambda w: plan.each_model(w, "predict_external")),
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/score_external_gains/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_external_gains/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        reference=lambda w: plan.study(w).setting("reference"),
        primary=lambda w: plan.study(w).primary(),
        models=lambda w: plan.study(w).described(),
        demand=lambda w: plan.study(w).threshold_target(),
    run:
        plan.run(locals())
