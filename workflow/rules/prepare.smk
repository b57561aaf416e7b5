def cases(wildcards):
    return cases_of(study(wildcards))


def cases_of(study):
    return jobs.result(rules.measure_cells if study.is_of_images else rules.clean, study)


def splits(wildcards, scheme="cv"):
    return splits_of(study(wildcards), wildcards.get("scheme", scheme))


def splits_of(study, scheme):
    return jobs.result(rules.split, study, scheme=scheme, design=study.design(scheme))


def groups_of(study, key):
    return jobs.result(rules.read_groups, study, key=key, settings=study.grouping(key))


@REPORTED.append
def cohort(study):
    return [cases_of(study), splits_of(study, "cv")]


# A raw file is `ancient` because its date plays no part: its bytes are in the key.
rule clean:
    input:
        raw_table=lambda w: ancient(jobs.raw(study(w))),
    output:
        cases=RESULTS + "clean/all/cases.parquet",
        names=RESULTS + "clean/all/names.json",
        account=RESULTS + "clean/all/account.csv",
        facts=RESULTS + "clean/all/facts.json",
    log:
        LOGS + "clean/all.log",
    resources:
        **jobs.asking(lambda w: Needs.to_read(shape(w))),
    params:
        reading=lambda w: study(w).reading(),
    run:
        jobs.script("clean.py", locals())


rule measure_cells:
    input:
        raw_table=lambda w: ancient(jobs.raw(study(w))),
    output:
        cases=RESULTS + "measure_cells/all/cases.parquet",
        names=RESULTS + "measure_cells/all/names.json",
        account=RESULTS + "measure_cells/all/account.csv",
        survey=RESULTS + "measure_cells/all/survey.parquet",
        facts=RESULTS + "measure_cells/all/facts.json",
    log:
        LOGS + "measure_cells/all.log",
    resources:
        **jobs.asking(lambda w: Needs(0.3 * shape(w).rows)),
    params:
        reading=lambda w: study(w).reading(),
    run:
        jobs.script("measure_cells.py", locals())


rule read_groups:
    input:
        cases=cases,
        raw_table=lambda w: ancient(jobs.raw(study(w))),
    output:
        groups=RESULTS + "read_groups/{key}-{settings}/subgroups.json",
    log:
        LOGS + "read_groups/{key}-{settings}.log",
    resources:
        **jobs.asking(lambda w: Needs.to_read(shape(w))),
    params:
        settings=lambda w: study(w).grouping(w.key),
    run:
        jobs.script("read_groups.py", locals())


rule split:
    input:
        cases=cases,
        groups=lambda w: groups_of(study(w), "site") if w.scheme == "site" else [],
    output:
        splits=RESULTS + "split/{scheme}-{design}/splits.csv",
        facts=RESULTS + "split/{scheme}-{design}/facts.json",
    log:
        LOGS + "split/{scheme}-{design}.log",
    resources:
        **jobs.asking(lambda w: Needs.to_read(shape(w))),
    params:
        design=lambda w: study(w).design(w.scheme),
    run:
        jobs.script("split.py", locals())
