"""From a model's settings to its estimator, seeded for one split."""

from collections.abc import Mapping
from typing import Any

from roughdx.catalog import KINDS
from roughdx.diagnoser import Diagnoser
from roughdx.evaluation.seeds import seed_for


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
    categorical: tuple[int, ...],
    split: str,
    reduct: list[int] | None = None,
) -> Diagnoser:
    """`reduct` is the one already selected on this split's training rows, if there is one."""
    classifier = KINDS[settings["kind"]].build(settings)
    if "random_state" in classifier.get_params():
        classifier.set_params(random_state=seed_for(settings["seed"], name, split))
    selects = settings["inputs"] == "reduct" and reduct is None
    selector = build_selector(settings, categorical, split) if selects else None
    return Diagnoser(classifier, categorical, selector, reduct)
