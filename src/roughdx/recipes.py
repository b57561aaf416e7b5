"""From a model's settings to its estimator, seeded for one split."""

from collections.abc import Mapping
from typing import Any

from roughdx.candidates import members
from roughdx.catalog import KINDS
from roughdx.diagnoser import Diagnoser
from roughdx.errors import RoughdxError
from roughdx.evaluation.nested import Nested
from roughdx.evaluation.seeds import seed_for
from roughdx.preparation import Preparer
from roughdx.tables.cases import Cases

# Past this many inputs, factorising the Hessian takes far longer than conjugate gradients do.
WIDE = 200


def build_selector(settings: Mapping[str, Any], categorical: tuple[int, ...], split: str) -> Any:
    from roughdx.rough.selector import ReductSelector  # Most jobs need no numba.

    return ReductSelector(
        discretisation=settings["discretisation"],
        bins=settings["bins"],
        search=settings["search"],
        population=settings["search_population"],
        generations=settings["search_generations"],
        categorical=categorical,
        random_state=seed_for(settings["seed"], "reduct", split),
    )


def build_model(
    name: str,
    settings: Mapping[str, Any],
    cases: Cases,
    split: str,
    reduct: list[int] | None = None,
) -> Diagnoser | Nested:
    """`reduct` is the one already selected on this split's training rows, if there is one.

    Nothing is learnt from `cases`: they give the table's size, and its columns' names and types.
    """
    blend = bool(KINDS[settings["kind"]].members)
    demand = {key: settings.get(key) for key in ("sensitivity", "miss_cost", "prevalence")}
    choices = members(settings, len(cases.y))
    if len(choices) == 1 and not any(demand.values()):
        return _diagnoser(name, settings, cases, split, reduct)
    # Each member selects its own reduct: one made from all training rows has seen the inner folds.
    built = {label: _diagnoser(name, one, cases, split, None) for label, one in choices.items()}
    criterion = "blend" if blend else settings.get("score", "brier")
    seed = seed_for(settings["seed"], "inner", split)
    return Nested(built, criterion, settings["folds"], **demand, random_state=seed)


def _diagnoser(
    name: str, settings: Mapping[str, Any], cases: Cases, split: str, reduct: list[int] | None
) -> Diagnoser:
    kind = KINDS[settings["kind"]]
    if "ranges" in settings:
        settings = {**settings, "ranges": ranges_in(cases, settings["ranges"])}
    classifier = kind.build(settings)
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=seed_for(settings["seed"], name, split))
    if settings["kind"] == "logistic" and cases.inputs > WIDE:
        classifier.set_params(solver="newton-cg")
    selects = settings["inputs"] == "reduct" and reduct is None
    selector = build_selector(settings, cases.categorical, split) if selects else None
    return Diagnoser(Preparer(cases.categorical, selector, reduct, kind.form), classifier)


def ranges_in(cases: Cases, named: dict[str, str]) -> tuple[tuple[int, ...], ...]:
    """The columns of each range, once its ends are seen to be in order in these cases."""
    pairs = tuple(tuple(cases.columns(pair, "ranges")) for pair in named.items())
    for low, high in pairs:
        ends = f"{cases.features[low]!r} and {cases.features[high]!r}"
        if cases.levels[low] or cases.levels[high]:
            raise RoughdxError(f"ranges: {ends} must both be numbers.")
        for row in cases.rows[cases.X[:, low] > cases.X[:, high]][:1]:
            raise RoughdxError(f"ranges: in row {row}, {ends} are not from low to high.")
    return pairs
