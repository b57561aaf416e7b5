def decision(study):
    return [jobs.result(rules.decide, study)]


REPORTED.append(decision)


def grounds(wildcards):
    """Every other analysis but the claims, which are judged last."""
    analyses = (analysis for analysis in REPORTED if analysis not in (decision, claims))
    return by_step(files for analysis in analyses for files in analysis(study(wildcards)))


rule decide:
    input:
        unpack(grounds),
    output:
        facts=RESULTS + "decide/all-{summary}/facts.json",
    log:
        LOGS + "decide/all-{summary}.log",
    resources:
        **jobs.asking(lambda w: Needs()),
    run:
        jobs.script("decide.py", locals())
