from roughdx.jobs.plan import Plan

plan = Plan.current()


rule select_reduct:
    input:
        cases=plan.cases,
        splits=plan.splits,
    output:
        reducts="results/{study}/{data}/select_reduct/{scheme}-{key}/reducts.json",
    log:
        "logs/{study}/{data}/select_reduct/{scheme}-{key}.log",
    resources:
        **plan.resources(plan.to_select),
    params:
        settings=lambda w: plan.study(w).selection(),
    run:
        plan.run(locals())


rule select_inner_reducts:
    input:
        cases=plan.cases,
        splits=plan.splits,
    output:
        reducts="results/{study}/{data}/select_inner_reducts/{scheme}-{key}/reducts.json",
    log:
        "logs/{study}/{data}/select_inner_reducts/{scheme}-{key}.log",
    priority: 1
    threads: lambda w: plan.to_select_inside(w).threads
    resources:
        **plan.resources(plan.to_select_inside),
    params:
        settings=lambda w: plan.study(w).inner_selection(),
    run:
        plan.run(locals())


# One rule under three names, so that a profile can give each its own resources.
for name in ("train_network", "train_baseline", "train_auto"):

    rule:
        name:
            name
        input:
            unpack(plan.parent),
            cases=plan.cases,
            splits=plan.splits,
            reducts=plan.reducts,
            inner_reducts=plan.inner_reducts,
        output:
            predictions="results/{study}/{data}/%s/{scheme}.{model}-{key}/predictions.csv" % name,
            notes="results/{study}/{data}/%s/{scheme}.{model}-{key}/notes.json" % name,
        log:
            "logs/{study}/{data}/%s/{scheme}.{model}-{key}.log" % name,
        # The slowest start first, so that no core is left waiting for one at the end.
        priority: 1 if name == "train_auto" else 0
        threads: lambda w: plan.to_train(w).threads
        resources:
            **plan.resources(plan.to_train),
        params:
            settings=plan.training,
        run:
            plan.run(locals())
