from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report_each("score_model", lambda study: [{"model": name} for name in study.models])
plan.report("score_cv")


rule score_model:
    input:
        unpack(lambda w: plan.trained(w, [w.model])),
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/score_model/{model}-{key}/facts.json",
        estimates="results/{study}/{data}/score_model/{model}-{key}/estimates.parquet",
    log:
        "logs/{study}/{data}/score_model/{model}-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    run:
        plan.run(locals())


rule score_cv:
    input:
        unpack(lambda w: plan.each_model(w, "score_model")),
        unpack(lambda w: plan.trained(w, plan.study(w).models, role="fit")),
        unpack(lambda w: {"gains/all": plan.if_set(w, "reference", "score_gains")}),
        unpack(lambda w: {"clinical_use/all": plan.result("score_clinical_use", w.study)}),
        cases=plan.cases,
        splits=plan.splits,
        reducts=lambda w: (
            plan.result("select_reduct", w.study, scheme="cv")
            if plan.study(w).shares_reducts
            else []
        ),
    output:
        facts="results/{study}/{data}/score_cv/all-{key}/facts.json",
        estimates="results/{study}/{data}/score_cv/all-{key}/estimates.parquet",
    log:
        "logs/{study}/{data}/score_cv/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        models=lambda w: plan.study(w).described(),
        primary=lambda w: plan.study(w).primary(),
    run:
        plan.run(locals())
