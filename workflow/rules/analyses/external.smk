@REPORTED.append
def external(study):
    return [
        jobs.result(one, study)
        for one in (rules.read_external, rules.score_external)
        if study.config.external
    ]


@REPORTED.append
def external_gains(study):
    is_asked = study.config.external and study.config.reference
    return [jobs.result(rules.score_external_gains, study)] if is_asked else []


def external_cases(study):
    return jobs.result(rules.read_external, study) if study.config.external else []


def tested_outside(wildcards):
    own = study(wildcards)
    return {
        f"model/{name}": jobs.result(rules.predict_external, own, model=name) for name in own.models
    }


rule read_external:
    input:
        cases=cases,
        raw_table=lambda w: ancient(jobs.raw(study(w))),
        raw_external=lambda w: ancient(jobs.raw(study(w), "external")),
    output:
        cases=RESULTS + "read_external/all-{outside}/cases.parquet",
        names=RESULTS + "read_external/all-{outside}/names.json",
        facts=RESULTS + "read_external/all-{outside}/facts.json",
    log:
        LOGS + "read_external/all-{outside}.log",
    resources:
        **jobs.asking(scoring),
    params:
        reading=lambda w: study(w).reading(),
        external=lambda w: study(w).setting("external"),
    run:
        jobs.script("read_external.py", locals())


rule predict_external:
    input:
        cases=cases,
        external=lambda w: external_cases(study(w)),
        model=lambda w: trained(study(w), [w.model])[f"model/{w.model}"],
    output:
        predictions=RESULTS + "predict_external/{model}-{summary}/predictions.csv",
    log:
        LOGS + "predict_external/{model}-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        training=lambda w: study(w).training(study(w).models[w.model], with_threshold=True),
    run:
        jobs.script("predict_external.py", locals())


rule score_external:
    input:
        unpack(tested_outside),
        external=lambda w: external_cases(study(w)),
    output:
        facts=RESULTS + "score_external/all-{summary}/facts.json",
    log:
        LOGS + "score_external/all-{summary}.log",
    resources:
        **jobs.asking(lambda w: Needs(1e-3 * shape(w).rows * len(study(w).models))),
    params:
        seed=lambda w: study(w).seeded(),
    run:
        jobs.script("score_external.py", locals())


rule score_external_gains:
    input:
        unpack(tested_outside),
        external=lambda w: external_cases(study(w)),
    output:
        facts=RESULTS + "score_external_gains/all-{summary}/facts.json",
    log:
        LOGS + "score_external_gains/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        reference=lambda w: study(w).setting("reference"),
        primary=lambda w: study(w).primary(),
        models=lambda w: study(w).described(),
        demand=lambda w: study(w).threshold_target(),
    run:
        jobs.script("score_gains.py", locals())
