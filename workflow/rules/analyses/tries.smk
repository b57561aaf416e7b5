from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("count_tries")


rule count_tries:
    input:
        unpack(plan.all_external_cases),
        scores=lambda w: plan.result("score_cv", w.study),
    output:
        facts="results/{study}/{data}/count_tries/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/count_tries/all-{key}.log",
    resources:
        **plan.resources(),
    params:
        earlier=plan.earlier_tries,
        primary=lambda w: plan.study(w).primary(),
    run:
        plan.run(locals())
