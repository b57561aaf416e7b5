"""What git must hold for two runs to be paired: scores of folds and repeats, and influence.

A patient's influence on a score would describe them. So it is published only as sums over random
blocks of patients, whose variance estimates the same thing with fewer degrees of freedom.
"""

from dataclasses import replace

import numpy as np

from roughdx.analyses.comparison.performance import MODEL
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import Difference, difference
from roughdx.evaluation.designs import PRIMARIES
from roughdx.evaluation.estimates import Estimate, Estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.seeds import seed_for
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.facts import Column, Facts, Table

MOST_BLOCKS = 50


def _scores(definition: str) -> dict[str, Column]:
    columns = {
        name: Column(METRICS[name].label, METRICS[name].style, definition) for name in PRIMARIES
    }
    return {"model": MODEL} | columns


INFLUENCE = {
    name: Column(
        f"Influence on the {METRICS[name].label}",
        "error",
        f"How far a random block of at least {FEWEST_PATIENTS} patients moves the score.",
    )
    for name in PRIMARIES
}
BASIS = {
    "cases": Column("Independent cases", "mean", "The most that the score can be worth."),
    "degrees_of_freedom": Column("Degrees of freedom", "mean", "Of the variance between patients."),
}


def patient_blocks(cases: Cases) -> np.ndarray:
    """The block of each patient, in the order of their group codes.

    The shuffle is seeded by all the labels. Two runs on one table thus share their blocks, and
    nobody without the table can tell which rows are in a block.
    """
    first_rows = cases.rows[np.unique(cases.groups, return_index=True)[1]]
    seed = seed_for(0, *cases.y.tolist())
    draws = np.array([seed_for(seed, row) for row in first_rows.tolist()])
    shuffled = np.lexsort((first_rows, draws))
    return np.argsort(shuffled) % np.clip(len(first_rows) // FEWEST_PATIENTS, 1, MOST_BLOCKS)


def fold_tables(study: str, estimated: Estimates, cases: Cases) -> list[Table]:
    weighting = outcome_of(cases).weighting
    folds = Table("folds", _scores("On the cases of one fold." + weighting))
    repeats = Table("repeat_scores", _scores("On all the cases, in one repeat." + weighting))
    influence, bases = Table("influence", INFLUENCE), Table("fold_basis", BASIS)
    blocks = patient_blocks(cases)
    for model, scores in estimated.items():
        inputs, prefix, brier = [f"model/{model}"], f"{study}.{model}", scores["brier"]
        for index in range(len(brier.folds)):
            repeat, fold = divmod(index, brier.fold_count)
            cells = {"model": model} | {name: scores[name].folds[index] for name in PRIMARIES}
            folds.add(f"{prefix}.fold.{repeat + 1}.{fold + 1}", cells, inputs)
        for index in range(len(brier.repeats)):
            cells = {"model": model} | {name: scores[name].repeats[index] for name in PRIMARIES}
            repeats.add(f"{prefix}.repeat.{index + 1}", cells, inputs)
        sums = {name: np.bincount(blocks, scores[name].influence) for name in PRIMARIES}
        for index in range(blocks.max() + 1):
            cells = {name: sums[name][index] for name in PRIMARIES}
            influence.add(f"{prefix}.block.{index + 1}", cells, inputs)
        for name in PRIMARIES:
            cells = {key: getattr(scores[name], key) for key in BASIS}
            bases.add(f"{prefix}.basis.{name}", cells, inputs)
    return [folds, repeats, influence, bases]


def published_difference(
    new: Facts, old: Facts, study: str, model: str, metric: str
) -> Difference | None:
    """A model's new score less its old one, on the same data and folds.

    It is None if a run is so old that it published no scores of folds.
    """
    if not all(facts.table(study, "folds", model=model) for facts in (new, old)):
        return None
    block_counts = {len(_column(facts, study, model, "block", metric)) for facts in (new, old)}
    by_blocks = len(block_counts) == 1 and block_counts.pop() > 1
    read = _from_blocks if by_blocks else _from_folds
    return difference(read(new, study, model, metric), read(old, study, model, metric))


def _column(facts: Facts, study: str, model: str, part: str, metric: str) -> np.ndarray:
    table = {"fold": "folds", "repeat": "repeat_scores", "block": "influence"}[part]
    rows = facts.table(f"{study}.{model}.{part}", table)
    return np.array([row.get(metric) for row in rows], dtype=float)


def _from_blocks(facts: Facts, study: str, model: str, metric: str) -> Estimate:
    """Rebuild an estimate from the published influence of blocks of patients."""
    influence = _column(facts, study, model, "block", metric)
    of_patients = facts[f"{study}.{model}.basis.{metric}.degrees_of_freedom"].value
    return replace(
        _from_folds(facts, study, model, metric),
        repeats=_column(facts, study, model, "repeat", metric),
        influence=influence,
        degrees_of_freedom=min(of_patients, len(influence) - 1),
    )


def _from_folds(facts: Facts, study: str, model: str, metric: str) -> Estimate:
    """Rebuild an estimate from a run that published no influence, with folds in place of blocks."""
    folds = _column(facts, study, model, "fold", metric)
    fold_count = facts[f"{study}.design.cv.folds"].value
    return Estimate(
        value=facts[f"{study}.{model}.{metric}"].value,
        repeats=np.nanmean(folds.reshape(-1, fold_count), axis=1),
        influence=np.nan_to_num(folds - np.nanmean(folds)) / np.sqrt(fold_count * len(folds)),
        cases=facts[f"{study}.{model}.basis.{metric}.cases"].value,
        degrees_of_freedom=len(folds) - 1,
        of_risks=METRICS[metric].of_risks,
        fold_count=fold_count,
    )
