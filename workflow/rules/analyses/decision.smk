from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("decide")


rule decide:
    input:
        unpack(
            lambda w: plan.reported(
                f"{w.study}.alone",
                without=("decide", "judge_claims", "name_study", "write_methods"),
            )
        ),
    output:
        facts="results/{study}/{data}/decide/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/decide/all-{key}.log",
    resources:
        **plan.resources(),
    run:
        plan.run(locals())
