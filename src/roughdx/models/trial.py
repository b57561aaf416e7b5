"""One fit, and all that is measured of it before it is dropped."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fit_split, notes_on, predict_split
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.permutation_importance import PermutationImportance
from roughdx.evaluation.splits import Split
from roughdx.models.parts import columns_read


@dataclass(frozen=True)
class Trial:
    """One fit on one split. Only the fit on all cases is kept as `fitted`; it has no `lines`."""

    lines: pl.DataFrame
    notes: dict[str, Any]
    losses: dict[str, Any] | None = None
    fitted: Any = None


def trial(
    model: Any,
    cases: Cases,
    split: Split,
    permutations: PermutationImportance | None,
    outcome: Outcome,
) -> Trial:
    fitted, losses = fit_split(model, cases, split), None
    if not len(split.test):
        return Trial(pl.DataFrame(), {}, fitted=fitted)
    lines = predict_split(fitted, cases, split, outcome)
    if permutations and split.repeat <= permutations.repeats:
        losses = permutations.losses(fitted, columns_read(fitted), cases, split)
    return Trial(lines, notes_on(fitted), losses)
