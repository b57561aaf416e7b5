from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("score_subgroups", when=lambda study: study.config.subgroups)
plan.report("score_sites", when=lambda study: study.config.site)


rule score_subgroups:
    input:
        unpack(plan.compared),
        cases=plan.cases,
        groups=lambda w: plan.groups(w, "subgroups"),
    output:
        facts="results/{study}/{data}/score_subgroups/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_subgroups/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    run:
        plan.run(locals())


rule score_sites:
    input:
        unpack(lambda w: plan.trained(w, plan.study(w).own_models, "site")),
        cases=plan.cases,
        groups=lambda w: plan.groups(w, "site"),
    output:
        facts="results/{study}/{data}/score_sites/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_sites/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    run:
        plan.run(locals())
