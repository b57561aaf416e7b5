@REPORTED.append
def clinical_use(study):
    return [jobs.result(rules.score_clinical_use, study)]


rule score_clinical_use:
    input:
        unpack(compared),
        cases=cases,
        splits=splits,
    output:
        facts=RESULTS + "score_clinical_use/all-{summary}/facts.json",
    log:
        LOGS + "score_clinical_use/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        demand=lambda w: study(w).threshold_target(),
        prevalence=lambda w: study(w).setting("prevalence"),
    run:
        jobs.script("score_clinical_use.py", locals())
