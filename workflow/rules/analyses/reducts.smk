from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report(
    "explain_reduct", when=lambda study: any(model.selects for model in study.models.values())
)


rule explain_reduct:
    input:
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/explain_reduct/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/explain_reduct/all-{key}.log",
    resources:
        **plan.resources(
            lambda w: plan.to_read(w, 1e-5 * plan.shape(w).rows * plan.shape(w).inputs)
        ),
    params:
        settings=lambda w: plan.study(w).selection(),
    run:
        plan.run(locals())
