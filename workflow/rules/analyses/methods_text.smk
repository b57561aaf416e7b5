from roughdx.jobs.plan import Plan
from roughdx.settings import KeyedSettings

plan = Plan.current()
plan.report("write_methods")


rule write_methods:
    input:
        unpack(plan.compared),
        unpack(plan.all_external_cases),
        cases=plan.cases,
        splits=plan.splits,
        use=lambda w: plan.result("score_clinical_use", w.study),
        follow_up=lambda w: (
            plan.result("describe_follow_up", w.study) if plan.study(w).config.data.time else []
        ),
        dictionary=lambda w: (
            plan.result("read_dictionary", w.study) if plan.study(w).config.data.dictionary else []
        ),
    output:
        facts="results/{study}/{data}/write_methods/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/write_methods/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        models=lambda w: KeyedSettings(plan.study(w).models, {}),
        primary=lambda w: plan.study(w).primary(),
        reference=lambda w: plan.study(w).setting("reference"),
        subgroups=lambda w: plan.study(w).setting("subgroups"),
        site=lambda w: plan.study(w).setting("site"),
        libraries=lambda w: plan.libraries(),
    run:
        plan.run(locals())
