@REPORTED.append
def reference(study):
    return [jobs.result(rules.score_gains, study)] if study.config.reference else []


rule score_gains:
    input:
        unpack(compared),
        cases=cases,
    output:
        facts=RESULTS + "score_gains/all-{summary}/facts.json",
    log:
        LOGS + "score_gains/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        reference=lambda w: study(w).setting("reference"),
        primary=lambda w: study(w).primary(),
        models=lambda w: study(w).described(),
        demand=lambda w: study(w).threshold_target(),
    run:
        jobs.script("score_gains.py", locals())
