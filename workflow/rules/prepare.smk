from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("clean", when=lambda study: not study.is_of_images)
plan.report("measure_cells", when=lambda study: study.is_of_images)
plan.report_each("split", lambda study: [{"scheme": scheme} for scheme in study.reported_schemes])


# A raw file is `ancient` because its date plays no part: its bytes are in the key.
rule clean:
    input:
        raw_table=lambda w: ancient(plan.raw(w)),
    output:
        cases="results/{study}/{data}/clean/all-{key}/cases.parquet",
        names="results/{study}/{data}/clean/all-{key}/names.json",
        account="results/{study}/{data}/clean/all-{key}/account.csv",
        facts="results/{study}/{data}/clean/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/clean/all-{key}.log",
    resources:
        **plan.resources(plan.to_read),
    params:
        reading=lambda w: plan.study(w).reading(),
    run:
        plan.run(locals())


rule measure_cells:
    input:
        raw_table=lambda w: ancient(plan.raw(w)),
    output:
        cases="results/{study}/{data}/measure_cells/all-{key}/cases.parquet",
        names="results/{study}/{data}/measure_cells/all-{key}/names.json",
        account="results/{study}/{data}/measure_cells/all-{key}/account.csv",
        survey="results/{study}/{data}/measure_cells/all-{key}/survey.parquet",
        facts="results/{study}/{data}/measure_cells/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/measure_cells/all-{key}.log",
    resources:
        **plan.resources(lambda w: plan.to_read(w, 0.3 * plan.shape(w).rows)),
    params:
        reading=lambda w: plan.study(w).reading(),
    run:
        plan.run(locals())


rule read_groups:
    input:
        cases=plan.cases,
        raw_table=lambda w: ancient(plan.raw(w)),
    output:
        groups="results/{study}/{data}/read_groups/{setting}-{key}/subgroups.json",
    log:
        "logs/{study}/{data}/read_groups/{setting}-{key}.log",
    resources:
        **plan.resources(plan.to_read),
    params:
        settings=lambda w: plan.study(w).grouping(w.setting),
    run:
        plan.run(locals())


rule split:
    input:
        cases=plan.cases,
        groups=lambda w: plan.groups(w, "site") if w.scheme == "site" else [],
    output:
        splits="results/{study}/{data}/split/{scheme}-{key}/splits.csv",
        facts="results/{study}/{data}/split/{scheme}-{key}/facts.json",
    log:
        "logs/{study}/{data}/split/{scheme}-{key}.log",
    resources:
        **plan.resources(plan.to_read),
    params:
        design=lambda w: plan.study(w).design(w.scheme),
    run:
        plan.run(locals())
