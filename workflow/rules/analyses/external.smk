from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report_each("read_external", plan.each_external)
plan.report_each("score_external", plan.each_external)
plan.report_each(
    "score_external_gains",
    lambda study: plan.each_external(study) if study.config.reference else [],
)


rule read_external:
    input:
        unpack(
            lambda w: {
                f"raw_{role}": ancient(plan.raw(w, role))
                for role in ("table", f"external{w.part}")
            }
        ),
        cases=plan.cases,
    output:
        cases="results/{study}/{data}/read_external/all{part}-{key}/cases.parquet",
        names="results/{study}/{data}/read_external/all{part}-{key}/names.json",
        facts="results/{study}/{data}/read_external/all{part}-{key}/facts.json",
    log:
        "logs/{study}/{data}/read_external/all{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        reading=lambda w: plan.study(w).reading(),
        external=lambda w: plan.study(w).external(w.part.removeprefix(".")),
    run:
        plan.run(locals())


rule predict_external:
    input:
        cases=plan.cases,
        external=plan.external_cases,
        model=lambda w: plan.trained(w, [w.model])[f"model/{w.model}"],
    output:
        predictions="results/{study}/{data}/predict_external/{model}{part}-{key}/predictions.csv",
        lacking="results/{study}/{data}/predict_external/{model}{part}-{key}/lacking.json",
    log:
        "logs/{study}/{data}/predict_external/{model}{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        training=plan.training,
    run:
        plan.run(locals())


rule score_external:
    input:
        unpack(plan.external_predictions),
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/score_external/all{part}-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_external/all{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        seed=lambda w: plan.study(w).seeded(),
    run:
        plan.run(locals())


rule score_external_gains:
    input:
        unpack(plan.external_predictions),
        external=plan.external_cases,
    output:
        facts="results/{study}/{data}/score_external_gains/all{part}-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_external_gains/all{part}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        reference=lambda w: plan.study(w).setting("reference"),
        primary=lambda w: plan.study(w).primary(),
        models=lambda w: plan.study(w).described(),
        demand=lambda w: plan.study(w).threshold_target(),
    run:
        plan.run(locals())
