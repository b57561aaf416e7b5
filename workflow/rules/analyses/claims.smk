from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("judge_claims", when=lambda study: study.config.claims)


rule judge_claims:
    input:
        unpack(
            lambda w: plan.reported(
                f"{w.study}.alone", without=("judge_claims", "name_study", "write_methods")
            )
        ),
    output:
        facts="results/{study}/{data}/judge_claims/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/judge_claims/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        claims=lambda w: plan.study(w).setting("claims"),
    run:
        plan.run(locals())
