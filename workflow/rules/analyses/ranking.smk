from roughdx.jobs.plan import Plan
from roughdx.analyses.ranking.settings import search, search_seconds

plan = Plan.current()
plan.report("score_ranking", when=lambda study: study.config.ranking)


rule rank_components:
    input:
        cases=plan.cases,
        splits=plan.splits,
    output:
        classes="results/{study}/{data}/rank_components/{model}-{key}/predicted_classes.parquet",
        notes="results/{study}/{data}/rank_components/{model}-{key}/notes.json",
    log:
        "logs/{study}/{data}/rank_components/{model}-{key}.log",
    priority: 2
    resources:
        **plan.resources(
            lambda w: plan.to_read(w, search_seconds(plan.study(w), w.model, plan.shape(w)))
        ),
    params:
        settings=lambda w: search(plan.study(w), w.model),
    run:
        plan.run(locals())


rule score_ranking:
    input:
        unpack(lambda w: plan.each_model(w, "rank_components", plan.study(w).config.ranking.models)),
        cases=plan.cases,
    output:
        facts="results/{study}/{data}/score_ranking/all-{key}/facts.json",
    log:
        "logs/{study}/{data}/score_ranking/all-{key}.log",
    resources:
        **plan.resources(plan.to_score),
    params:
        ranking=lambda w: plan.study(w).setting("ranking", without=("models",)),
    run:
        plan.run(locals())
