from roughdx.jobs.plan import Plan
from roughdx.analyses.learning_curve.settings import curve, curve_seconds, curves

plan = Plan.current()
plan.report_each("learning_curve", curves)


rule learning_curve:
    input:
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/learning_curve/{model}.{features}-{key}/facts.json",
        classes="results/{study}/{data}/learning_curve/{model}.{features}-{key}/predicted_classes.parquet",
    log:
        "logs/{study}/{data}/learning_curve/{model}.{features}-{key}.log",
    resources:
        **plan.resources(
            lambda w: plan.to_read(w, curve_seconds(plan.study(w), w.model, plan.shape(w)))
        ),
    params:
        settings=lambda w: curve(plan.study(w), w.model, w.features),
    run:
        plan.run(locals())
