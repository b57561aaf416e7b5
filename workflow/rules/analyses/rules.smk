from roughdx.models.catalog import KINDS


@REPORTED.append
def rules_in_words(study):
    return [
        jobs.result(rules.explain_rules, study, model=name, settings=study.training(model))
        for name, model in study.models.items()
        if model.kind is KINDS["rule_network"]
    ]


def rule_model(wildcards):
    return study(wildcards).training(study(wildcards).models[wildcards.model])


rule explain_rules:
    input:
        cases=cases,
    output:
        facts=RESULTS + "explain_rules/{model}-{settings}/facts.json",
    log:
        LOGS + "explain_rules/{model}-{settings}.log",
    resources:
        **jobs.asking(lambda w: Needs.to_train(rule_model(w).value, 0, shape(w))),
    params:
        settings=rule_model,
        show_levels=lambda w: study(w).setting("show_levels"),
    run:
        jobs.script("explain_rules.py", locals())
