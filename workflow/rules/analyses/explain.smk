@REPORTED.append
def why(study):
    keys = {"design": study.design("cv"), "settings": study.primary()}
    return [
        jobs.result(rules.explain_models, study),
        jobs.result(rules.count_attributes, study, **keys),
    ]


rule explain_models:
    input:
        unpack(compared),
        cases=cases,
        scores=rules.score_cv.output,
    output:
        facts=RESULTS + "explain_models/all-{summary}/facts.json",
    log:
        LOGS + "explain_models/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        primary=lambda w: study(w).primary(),
        show_levels=lambda w: study(w).setting("show_levels"),
        trainings=lambda w: study(w).trainings(),
    run:
        jobs.script("explain_models.py", locals())


rule count_attributes:
    input:
        cases=cases,
        splits=splits,
    output:
        facts=RESULTS + "count_attributes/all-{design}_{settings}/facts.json",
        classes=RESULTS + "count_attributes/all-{design}_{settings}/predicted_classes.parquet",
    log:
        LOGS + "count_attributes/all-{design}_{settings}.log",
    resources:
        **jobs.asking(lambda w: Needs.to_read(shape(w), 15, 30)),
    params:
        settings=lambda w: study(w).primary(),
    run:
        jobs.script("count_attributes.py", locals())
