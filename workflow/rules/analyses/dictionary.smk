from roughdx.jobs.plan import Plan

plan = Plan.current()
plan.report("read_dictionary", when=lambda study: study.config.data.dictionary)


rule read_dictionary:
    input:
        cases=plan.cases,
        raw_table=lambda w: ancient(plan.raw(w)),
        raw_dictionary=lambda w: ancient(plan.raw(w, "dictionary")),
    output:
        facts="results/{study}/{data}/read_dictionary/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/read_dictionary/all-{key}.log",
    resources:
        **plan.resources(plan.to_read),
    params:
        settings=lambda w: plan.study(w).dictionary(),
        show_levels=lambda w: plan.study(w).setting("show_levels"),
    run:
        plan.run(locals())
