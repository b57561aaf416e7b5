from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("score_holdout", when=lambda study: study.config.holdout)


rule score_holdout:
    input:
        unpack(
            lambda w: plan.trained(
                w, plan.study(w).config.holdout.models or plan.study(w).models, "holdout"
            )
        ),
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/score_holdout/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_holdout/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    run:
        plan.run(locals())
