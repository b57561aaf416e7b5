@REPORTED.append
def learning_curves(study):
    if not (asked := study.config.learning_curve):
        return []
    return [
        jobs.result(
            rules.learning_curve,
            study,
            model=model,
            features=features,
            settings=asked.curve(study, model, features),
        )
        for model in asked.models
        for features in asked.features
    ]


def curve(wildcards):
    own = study(wildcards)
    return own.config.learning_curve.curve(own, wildcards.model, wildcards.features)


def to_draw_curve(wildcards):
    asked, training = curve(wildcards).value
    return Needs.to_read(shape(wildcards), 0, asked.seconds(training, shape(wildcards)))


rule learning_curve:
    input:
        cases=cases,
    output:
        facts=RESULTS + "learning_curve/{model}.{features}-{settings}/facts.json",
        classes=RESULTS + "learning_curve/{model}.{features}-{settings}/predicted_classes.parquet",
    log:
        LOGS + "learning_curve/{model}.{features}-{settings}.log",
    resources:
        **jobs.asking(to_draw_curve),
    params:
        settings=curve,
    run:
        jobs.script("learning_curve.py", locals())
