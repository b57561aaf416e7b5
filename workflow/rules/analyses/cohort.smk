@REPORTED.append
def described(study):
    return [
        jobs.result(rules.describe_cohort, study, settings=study.naming()),
        jobs.result(rules.size_study, study, settings=study.setting("expected_r2")),
    ]


rule describe_cohort:
    input:
        cases=cases,
        external=lambda w: external_cases(study(w)),
    output:
        facts=RESULTS + "describe_cohort/all-{outside}_{settings}/facts.json",
    log:
        LOGS + "describe_cohort/all-{outside}_{settings}.log",
    resources:
        **jobs.asking(scoring),
    params:
        settings=lambda w: study(w).naming(),
    run:
        jobs.script("describe_cohort.py", locals())


rule size_study:
    input:
        cases=cases,
    output:
        facts=RESULTS + "size_study/all-{settings}/facts.json",
    log:
        LOGS + "size_study/all-{settings}.log",
    resources:
        **jobs.asking(scoring),
    params:
        settings=lambda w: study(w).setting("expected_r2"),
    run:
        jobs.script("size_study.py", locals())
