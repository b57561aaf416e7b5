@REPORTED.append
def trainers(study):
    if not (asked := study.config.trainers):
        return []
    keys = {"design": study.design("cv"), "settings": asked.training(study)}
    return [jobs.result(rules.compare_trainers, study, model=asked.model, **keys)]


def to_compare_trainers(wildcards):
    own, size = study(wildcards), shape(wildcards)
    return Needs.to_read(size, 10, own.config.trainers.seconds(own, size))


rule compare_trainers:
    input:
        cases=cases,
        splits=splits,
    output:
        facts=RESULTS + "compare_trainers/{model}-{design}_{settings}/facts.json",
        classes=RESULTS + "compare_trainers/{model}-{design}_{settings}/predicted_classes.parquet",
    log:
        LOGS + "compare_trainers/{model}-{design}_{settings}.log",
    resources:
        **jobs.asking(to_compare_trainers),
    params:
        settings=lambda w: study(w).config.trainers.training(study(w)),
    run:
        jobs.script("compare_trainers.py", locals())
