@REPORTED.append
def whole_reduct(study):
    if not any(model.selects for model in study.models.values()):
        return []
    return [jobs.result(rules.explain_reduct, study, settings=study.selection())]


rule explain_reduct:
    input:
        cases=cases,
    output:
        facts=RESULTS + "explain_reduct/all-{settings}/facts.json",
    log:
        LOGS + "explain_reduct/all-{settings}.log",
    resources:
        **jobs.asking(lambda w: Needs.to_read(shape(w), 0, 1e-5 * shape(w).rows * shape(w).inputs)),
    params:
        settings=lambda w: study(w).selection(),
    run:
        jobs.script("explain_reduct.py", locals())
