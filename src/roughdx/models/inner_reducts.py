"""Select the reducts of a split's inner folds once, for all the models that have such folds."""

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fitting
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.splits import Split, stratified_group_folds
from roughdx.models.preparation import KnownReducts, fingerprint, impute
from roughdx.models.training import InnerSelection, inner_seed


def inner_reducts(settings: InnerSelection, cases: Cases, split: Split) -> KnownReducts:
    """A reduct for the training rows of each inner fold, and one for all the split's.

    Each is filed under the fingerprint of its rows, so a model cannot get a reduct that saw others.
    """
    X, y, groups = cases.X[split.train], cases.y[split.train], cases.groups[split.train]
    outcome = outcome_of(cases, split.train)
    seed = inner_seed(settings.selection.seed, split.name)
    fold, known = stratified_group_folds(outcome.strata, groups, settings.folds, seed), {}
    for kept in ((fold != number) & outcome.known for number in range(-1, fold.max() + 1)):
        if len(set(y[kept].tolist())) > 1:
            rows = impute(X[kept], cases.categorical), y[kept], groups[kept]
            with fitting(f"split {split.name}"):
                selector = settings.selection.build(cases, split.name).fit(*rows)
            known[fingerprint(*rows)] = selector.get_support(indices=True).tolist()
    return known
