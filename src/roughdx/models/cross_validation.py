"""Fit a model on every split of a design, and on all the cases."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.permutation_importance import PermutationImportance
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Splits, whole
from roughdx.models.preparation import KnownReducts
from roughdx.models.training import Training
from roughdx.models.trial import Trial, trial

# From a function, the arguments of each call and their number, to the results in order.
Starmap = Callable[[Callable[..., Trial], Iterable[tuple[Any, ...]], int], Iterable[Trial]]


@dataclass(frozen=True)
class Trained:
    """`notes` describe each fit, and `losses` give the permutation importances.

    `final` is the model that was fitted on all the cases, if one was asked for.
    """

    predictions: Predictions
    notes: list[dict[str, Any]]
    losses: Any = None
    final: Any = None


def cross_validate(
    training: Training,
    cases: Cases,
    splits: Splits,
    reducts: Mapping[str, list[int]],
    with_final: bool,
    starmap: Starmap,
    inner_reducts: Mapping[str, KnownReducts] | None = None,
) -> Trained:
    """Fit and test a model on each split.

    `reducts` and `inner_reducts` have any that are already selected, by split name.
    """
    permutations, known = None, inner_reducts or {}
    if with_final:
        permutations = PermutationImportance.of(cases, training.seed, training.model.ranges(cases))
    outcome = outcome_of(cases)
    last = [whole(cases)] if with_final else []
    tasks = (
        (
            training.build(cases, split.name, reducts.get(split.name), known.get(split.name)),
            cases,
            split,
            permutations,
            outcome,
        )
        for split in chain(splits, last)
    )
    trials = list(starmap(trial, tasks, len(splits) + len(last)))
    tested = trials[: len(splits)]
    predictions = Predictions(pl.concat(fit.lines for fit in tested))
    notes = [fit.notes for fit in tested]
    if permutations is None:
        return Trained(predictions, notes)
    losses = permutations.gathered([fit.losses for fit in tested], tested[-1].lines["repeat"][0])
    return Trained(predictions, notes, losses, trials[-1].fitted)
