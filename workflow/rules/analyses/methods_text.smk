@REPORTED.append
def methods_text(study):
    return [jobs.result(rules.write_methods, study)]


rule write_methods:
    input:
        unpack(compared),
        cases=cases,
        splits=splits,
        use=rules.score_clinical_use.output,
        external=lambda w: external_cases(study(w)),
    output:
        facts=RESULTS + "write_methods/all-{summary}/facts.json",
    log:
        LOGS + "write_methods/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        primary=lambda w: study(w).primary(),
        reference=lambda w: study(w).setting("reference"),
        subgroups=lambda w: study(w).setting("subgroups"),
        site=lambda w: study(w).setting("site"),
    run:
        jobs.script("write_methods.py", locals())
