@REPORTED.append
def ranking(study):
    return [jobs.result(rules.score_ranking, study)] if study.config.ranking else []


def search(wildcards):
    return study(wildcards).config.ranking.search(study(wildcards), wildcards.model)


def to_rank(wildcards):
    (asked, training), folds = search(wildcards).value, study(wildcards).evaluation.folds
    return Needs.to_read(shape(wildcards), 0, asked.seconds(training, folds, shape(wildcards)))


def ranked(wildcards):
    own = study(wildcards)
    asked, design = own.config.ranking, own.design("cv")
    return {
        f"model/{model}": jobs.result(
            rules.rank_components,
            own,
            model=model,
            design=design,
            settings=asked.search(own, model),
        )
        for model in asked.models
    }


rule rank_components:
    input:
        cases=cases,
        splits=splits,
    output:
        classes=RESULTS + "rank_components/{model}-{design}_{settings}/predicted_classes.parquet",
        notes=RESULTS + "rank_components/{model}-{design}_{settings}/notes.json",
    log:
        LOGS + "rank_components/{model}-{design}_{settings}.log",
    priority: 2
    resources:
        **jobs.asking(to_rank),
    params:
        settings=search,
    run:
        jobs.script("rank_components.py", locals())


rule score_ranking:
    input:
        unpack(ranked),
        cases=cases,
    output:
        facts=RESULTS + "score_ranking/all-{summary}/facts.json",
    log:
        LOGS + "score_ranking/all-{summary}.log",
    resources:
        **jobs.asking(scoring),
    params:
        ranking=lambda w: study(w).setting("ranking", without=("models",)),
    run:
        jobs.script("score_ranking.py", locals())
