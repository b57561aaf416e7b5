def claims(study):
    return [jobs.result(rules.judge_claims, study)] if study.config.claims else []


REPORTED.append(claims)


def evidence(wildcards):
    found = (files for one in REPORTED if one is not claims for files in one(study(wildcards)))
    return by_step(found)


rule judge_claims:
    input:
        unpack(evidence),
    output:
        facts=RESULTS + "judge_claims/all-{summary}/facts.json",
    log:
        LOGS + "judge_claims/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        claims=lambda w: study(w).setting("claims"),
    run:
        jobs.script("judge_claims.py", locals())
