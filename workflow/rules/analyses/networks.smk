from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("compare_networks", when=lambda study: study.config.networks)


rule compare_networks:
    input:
        unpack(lambda w: plan.trained(w, plan.study(w).config.networks.compared(plan.study(w)))),
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/compare_networks/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/compare_networks/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        networks=lambda w: plan.study(w).setting("networks", without=("variants",)),
    run:
        plan.run(locals())
