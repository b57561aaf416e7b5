from roughdx.jobs.plan import Plan

plan = Plan.current()


rule collect_facts:
    input:
        unpack(lambda w: plan.reported(w.scope)),
    output:
        ledger="results/_whole/{run}/collect_facts/{scope}-{key}/publish/provenance.json",
    log:
        "logs/_whole/{run}/collect_facts/{scope}-{key}.log",
    resources:
        **plan.resources(),
    params:
        run=lambda w: plan.whole_run(),
    run:
        plan.run(locals())


rule bundle_scripts:
    output:
        vega="results/_whole/scripts/bundle_scripts/all-{key}/vega.js",
    log:
        "logs/_whole/scripts/bundle_scripts/all-{key}.log",
    resources:
        **plan.resources(),
    run:
        plan.run(locals())


rule write_documents:
    input:
        unpack(lambda w: plan.reported(f"{w.study}.alone")),
        cases=plan.cases,
    output:
        names="results/{study}/{data}/write_documents/all-{key}/documents.json",
    log:
        "logs/{study}/{data}/write_documents/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    run:
        plan.run(locals())


rule render_report:
    input:
        facts=lambda w: plan.result("collect_facts", scope=w.scope),
        scripts=lambda w: plan.result("bundle_scripts"),
    output:
        page="results/_whole/{run}/render_report/{scope}-{key}/publish/report.html",
    log:
        "logs/_whole/{run}/render_report/{scope}-{key}.log",
    resources:
        **plan.resources(),
    run:
        plan.run(locals())


# `study_<name>` goes to reports/preview/, so reports/ never mixes old numbers with new. With no
# output these rules always run. The files in reports/ are not outputs, because Snakemake deletes
# those before a job starts.
for name, scope in plan.targets.items():

    rule:
        name:
            name
        input:
            lambda w, scope=scope: plan.to_publish(scope),
        log:
            f"logs/publish-{name}.log",
        localrule: True
        params:
            scope=scope,
        run:
            plan.publish(params.scope, log[0])
