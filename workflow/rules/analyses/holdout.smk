@REPORTED.append
def holdout(study):
    if not study.config.holdout:
        return []
    return [splits_of(study, "holdout"), jobs.result(rules.score_holdout, study)]


def held_out(wildcards):
    own = study(wildcards)
    return trained(own, own.config.holdout.models or own.models, "holdout")


rule score_holdout:
    input:
        unpack(held_out),
        cases=cases,
    output:
        facts=RESULTS + "score_holdout/all-{summary}/facts.json",
    log:
        LOGS + "score_holdout/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    run:
        jobs.script("score_holdout.py", locals())
