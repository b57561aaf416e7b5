from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report_each(
    "compare_trainers",
    lambda study: [{"model": study.config.trainers.model}] if study.config.trainers else [],
)


rule compare_trainers:
    input:
        cases=plan.cases,
        splits=plan.splits,
    output:
        facts="results/{study}/{data}/compare_trainers/{model}-{key}/facts.json",
        classes="results/{study}/{data}/compare_trainers/{model}-{key}/predicted_classes.parquet",
    log:
        "logs/{study}/{data}/compare_trainers/{model}-{key}.log",
    resources:
        **plan.resources(
            lambda w: plan.to_read(
                w, plan.study(w).config.trainers.seconds(plan.study(w), plan.shape(w)), 10
            )
        ),
    params:
        settings=lambda w: plan.study(w).config.trainers.training(plan.study(w)),
    run:
        plan.run(locals())
