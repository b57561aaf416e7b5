"""The splits that all models share.

They are saved as a table of `repeat, row, fold`: a row is tested in its fold and trains the
others. Fold 0 is never tested, and a row that is absent from a repeat is not used in it.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import MISSING, Subgroups, is_scorable
from roughdx.errors import RoughdxError
from roughdx.evaluation.designs import CrossValidation, RandomSplits
from roughdx.evaluation.outcome import Outcome, outcome_of
from roughdx.evaluation.seeds import seed_for
from roughdx.methods.folds import class_counts, strata, stratified_group_folds
from roughdx.methods.mixed_groups import spread_classes

_MOST_DRAWS = 1000


@dataclass(frozen=True)
class Split:
    """One training and test split. `train` and `test` are positions in the cases."""

    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.repeat}.{self.fold}" if len(self.test) else "all"


def draw(cases: Cases, design: CrossValidation | RandomSplits) -> pl.DataFrame:
    draw_splits = cross_validation if isinstance(design, CrossValidation) else holdouts
    return draw_splits(cases, **asdict(design))


def cross_validation(cases: Cases, folds: int, repeats: int, seed: int) -> pl.DataFrame:
    require_cases(cases, folds)
    outcome = outcome_of(cases)
    drawn = [
        _folds(outcome, cases.groups, folds, seed_for(seed, "cv", repeat)) + 1
        for repeat in range(1, repeats + 1)
    ]
    return _table(cases.rows, drawn)


def _folds(outcome: Outcome, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Give each case a fold from 0. Testing every class comes before spreading the censored."""
    fold, known = stratified_group_folds(outcome.strata, groups, folds, seed), outcome.known
    if np.count_nonzero(class_counts(outcome.y[known], fold[known])) < folds * len(outcome.classes):
        of_group = np.zeros(groups.max() + 1, dtype=int)
        of_group[groups] = fold
        of_group[groups[known]] = stratified_group_folds(
            outcome.y[known], groups[known], folds, seed
        )
        return of_group[groups]
    return fold


def holdouts(
    cases: Cases, test_share: float, repeats: int, complete_rows: bool, grouped: bool, seed: int
) -> pl.DataFrame:
    used = ~np.isnan(cases.X).any(axis=1) if complete_rows else np.ones(len(cases.y), dtype=bool)
    y, groups = outcome_of(cases).strata[used], (cases.groups if grouped else cases.rows)[used]
    for label, name in enumerate(cases.classes):
        count = len(np.unique(groups[y == label]))
        if not 1 <= np.rint(test_share * count) <= count - 2:
            raise RoughdxError(
                f"holdout.test_share: {test_share} of the {count} usable cases of class {name!r} "
                "must leave at least one to test and two to train on."
            )
    member, _, classes = strata(y, groups)
    holds = class_counts(y, member)[:, : len(cases.classes)] > 0
    drawn = [
        _tested_groups(classes, holds, test_share, seed_for(seed, "holdout", repeat))[member]
        for repeat in range(1, repeats + 1)
    ]
    return _table(cases.rows[used], drawn)


def _tested_groups(
    classes: np.ndarray, holds: np.ndarray, test_share: float, seed: int
) -> np.ndarray:
    """Draw a stratified test set of groups, as 1 for tested and 0 for not.

    The draw is repeated until it tests every class and leaves two groups of each to train on.
    """
    rng = np.random.default_rng(seed)
    for _ in range(_MOST_DRAWS):
        in_test = np.zeros(len(classes), dtype=bool)
        for stratum, count in enumerate(np.bincount(classes)):
            chosen = rng.permutation(np.flatnonzero(classes == stratum))
            in_test[chosen[: int(np.rint(test_share * count))]] = True
        if holds[in_test].any(axis=0).all() and holds[~in_test].sum(axis=0).min() >= 2:
            return in_test.astype(int)
        classes = np.zeros_like(classes)  # Strata this small can rule out every good draw.
    raise RoughdxError(
        f"holdout.test_share: no {test_share} of the patients or slides was found that tests "
        "every class and leaves two of each to train on. Try another share."
    )


def by_site(cases: Cases, sites: Subgroups) -> pl.DataFrame:
    """Make leave-one-site-out splits: a repeat for each site that is large enough to score.

    A patient who was seen there does not train at another site. Rows with no site only train.
    """
    parts = []
    for code in (site for site in sites.scored(cases) if sites.names[site] != MISSING):
        in_test = sites.codes == code
        used = in_test | ~np.isin(cases.groups, cases.groups[in_test])
        if is_scorable(cases, used & ~in_test, 2):
            part = {"row": cases.rows[used], "fold": in_test[used].astype(int)}
            parts.append(pl.DataFrame({"repeat": code + 1} | part))
    if not parts:
        needs = sites.needs(cases.follow_up is not None)
        raise RoughdxError(
            f"site: no site in {sites.column!r} can be left out. That takes {needs} there, "
            "and two cases of each class elsewhere."
        )
    return pl.concat(parts).cast(pl.Int64)


def independent_cases(cases: Cases) -> np.ndarray:
    """Count the patients of each class. One with rows of several classes counts for each."""
    codes, labels = outcome_of(cases).strata, range(len(cases.classes))
    return np.array([len(np.unique(cases.groups[codes == label])) for label in labels])


def most_folds(cases: Cases, wanted: int) -> int:
    """The most folds, up to `wanted`, that can each test every class."""
    known = outcome_of(cases).known
    y, groups = cases.y[known], cases.groups[known]
    counts = class_counts(y, groups)
    folds = min(wanted, int(independent_cases(cases).min()))
    enough = np.bincount(strata(y, groups)[2], minlength=len(cases.classes)).min()
    while folds > max(1, enough) and spread_classes(counts, folds) is None:
        folds -= 1
    return folds


def require_cases(cases: Cases, folds: int) -> None:
    """Refuse too few cases for every fold to test every class, which its sensitivity needs."""
    counts = independent_cases(cases)
    remedy = (
        "Add cases, or in params.yaml merge classes with data.classes or lower evaluation.folds"
    )
    if counts.min() < folds:
        raise RoughdxError(
            f"Too few cases: class {cases.classes[counts.argmin()]!r} has {counts.min()} "
            f"independent ones, and {folds} folds need one each. {remedy}."
        )
    if (most := most_folds(cases, folds)) < folds:
        raise RoughdxError(
            "Too few cases: some patients or slides hold several classes, and no way was found to "
            f"deal them into {folds} folds that each test every class. "
            + (f"{remedy} to {most}." if most > 1 else f"{remedy}.")
        )


@dataclass(frozen=True)
class Splits:
    """The splits of a design, made one at a time because all together may not fit in memory."""

    table: pl.DataFrame
    cases: Cases

    @classmethod
    def load(cls, folder: Path, cases: Cases, repeats: int | None = None) -> "Splits":
        table = pl.read_csv(folder / "splits.csv", glob=False)
        return cls(table.filter(pl.col("repeat") <= repeats) if repeats else table, cases)

    def __iter__(self) -> Iterator[Split]:
        return each_split(self.table, self.cases)

    def __len__(self) -> int:
        return self.table.filter(pl.col("fold") > 0).n_unique(["repeat", "fold"])


def whole(cases: Cases) -> Split:
    """The split that trains on every case."""
    return Split(0, 0, np.arange(len(cases.y)), np.arange(0))


def each_split(table: pl.DataFrame, cases: Cases) -> Iterator[Split]:
    for (repeat,), part in table.group_by("repeat", maintain_order=True):
        at, folds = cases.positions(part["row"].to_numpy()), part["fold"].to_numpy()
        for fold in np.unique(folds[folds > 0]):
            yield Split(repeat, int(fold), at[folds != fold], at[folds == fold])


def _table(rows: np.ndarray, drawn: list[np.ndarray]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "repeat": np.repeat(np.arange(1, len(drawn) + 1), len(rows)),
            "row": np.tile(rows, len(drawn)),
            "fold": np.concatenate(drawn),
        }
    )
