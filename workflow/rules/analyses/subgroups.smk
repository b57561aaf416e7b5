@REPORTED.append
def subgroups(study):
    asked = ((rules.score_subgroups, study.config.subgroups), (rules.score_sites, study.config.site))
    return [jobs.result(rule, study) for rule, columns in asked if columns]


rule score_subgroups:
    input:
        unpack(compared),
        cases=cases,
        groups=lambda w: groups_of(study(w), "subgroups"),
    output:
        facts=RESULTS + "score_subgroups/all-{summary}/facts.json",
    log:
        LOGS + "score_subgroups/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    run:
        jobs.script("score_subgroups.py", locals())


rule score_sites:
    input:
        unpack(lambda w: trained(study(w), study(w).own_models, "site")),
        cases=cases,
        groups=lambda w: groups_of(study(w), "site"),
    output:
        facts=RESULTS + "score_sites/all-{summary}/facts.json",
    log:
        LOGS + "score_sites/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    run:
        jobs.script("score_sites.py", locals())
