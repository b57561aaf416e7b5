from roughdx.models.model import reduct_seconds


def trained(study, names, scheme="cv"):
    """The predictions of these models, as a rule's inputs."""

    def result(model):
        name = "train_network" if model.kind.is_network else "train_baseline"
        trainer = getattr(rules, "train_auto" if model.kind.members else name)
        keys = {
            "design": study.design(scheme),
            "settings": study.training(model, scheme != "holdout"),
        }
        return jobs.result(trainer, study, scheme=scheme, model=model.name, **keys)

    return {f"model/{name}": result(study.all_models[name]) for name in names}


def compared(wildcards):
    return trained(study(wildcards), study(wildcards).models)


def reducts(study, scheme):
    keys = {"design": study.design(scheme), "settings": study.selection()}
    return jobs.result(rules.select_reduct, study, scheme=scheme, **keys)


def training(wildcards):
    own = study(wildcards)
    return own.training(own.all_models[wildcards.model], wildcards.scheme != "holdout")


def shared_reducts(wildcards):
    """A model selects for itself if it has reduct settings of its own, or inner folds."""
    own, fit = study(wildcards), training(wildcards).value
    shares = own.selects_as_shared(fit.model) and not fit.tuning
    return reducts(own, wildcards.scheme) if shares else []


def to_select(wildcards):
    each = reduct_seconds(study(wildcards).selection().value.reduct, shape(wildcards))
    return Needs.to_read(
        shape(wildcards), 0, each * study(wildcards).design(wildcards.scheme).value.splits
    )


def to_train(wildcards):
    splits = study(wildcards).design(wildcards.scheme).value.splits
    return Needs.to_train(training(wildcards).value, splits, shape(wildcards))


rule select_reduct:
    input:
        cases=cases,
        splits=splits,
    output:
        reducts=RESULTS + "select_reduct/{scheme}-{design}_{settings}/reducts.json",
    log:
        LOGS + "select_reduct/{scheme}-{design}_{settings}.log",
    resources:
        **jobs.asking(to_select),
    params:
        settings=lambda w: study(w).selection(),
    run:
        jobs.script("select_reduct.py", locals())


# One rule under three names, so that a profile can give each its own resources.
for name in ("train_network", "train_baseline", "train_auto"):

    rule:
        name:
            name
        input:
            cases=cases,
            splits=splits,
            reducts=shared_reducts,
        output:
            predictions=RESULTS + name + "/{scheme}.{model}-{design}_{settings}/predictions.csv",
            notes=RESULTS + name + "/{scheme}.{model}-{design}_{settings}/notes.json",
        log:
            LOGS + name + "/{scheme}.{model}-{design}_{settings}.log",
        # The slowest start first, so that no core is left waiting for one at the end.
        priority: 1 if name == "train_auto" else 0
        threads: lambda w: to_train(w).threads
        resources:
            **jobs.asking(to_train),
        params:
            settings=training,
        run:
            jobs.script("train.py", locals())
