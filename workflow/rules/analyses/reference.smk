@REPORTED.append
def reference(study):
    return [jobs.result(rules.score_gains, study)] if study.asked.reference else []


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
        reference=lambda w: study(w).own("reference"),
        primary=lambda w: study(w).primary(),
        models=lambda w: study(w).described(),
        demand=lambda w: study(w).demand(),
    run:
        jobs.script("score_gains.py", locals())
