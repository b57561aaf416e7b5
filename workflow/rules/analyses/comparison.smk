@REPORTED.append
def comparison(study):
    return [jobs.result(rules.score_cv, study)]


def selected(wildcards):
    own = study(wildcards)
    return reducts(own, "cv") if any(map(own.selects_as_shared, own.models.values())) else []


def gains_over_reference(wildcards):
    if not study(wildcards).config.reference:
        return {}
    return {"gains/all": jobs.result(rules.score_gains, study(wildcards))}


rule score_cv:
    input:
        unpack(compared),
        unpack(gains_over_reference),
        cases=cases,
        splits=splits,
        reducts=selected,
    output:
        facts=RESULTS + "score_cv/all-{summary}/facts.json",
        estimates=RESULTS + "score_cv/all-{summary}/estimates.parquet",
    log:
        LOGS + "score_cv/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        models=lambda w: study(w).described(),
        primary=lambda w: study(w).primary(),
    run:
        jobs.script("score_cv.py", locals())
