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
from roughdx.data.tables.subgroups import MISSING, Subgroups
from roughdx.errors import RoughdxError
from roughdx.evaluation.designs import CrossValidation, RandomSplits
from roughdx.evaluation.seeds import seed_for
from roughdx.methods.folds import deal, strata


@dataclass(frozen=True)
class Split:
    """`train` and `test` are positions in the cases."""

    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.repeat}.{self.fold}" if len(self.test) else "all"


def draw(cases: Cases, design: CrossValidation | RandomSplits) -> pl.DataFrame:
    how = cross_validation if isinstance(design, CrossValidation) else holdouts
    return how(cases, **asdict(design))


def cross_validation(cases: Cases, folds: int, repeats: int, seed: int) -> pl.DataFrame:
    require_cases(cases, folds)
    drawn = [
        deal(cases.y, cases.groups, folds, seed_for(seed, "cv", repeat)) + 1
        for repeat in range(1, repeats + 1)
    ]
    return _table(cases.rows, drawn)


def holdouts(
    cases: Cases, test_share: float, repeats: int, complete_rows: bool, grouped: bool, seed: int
) -> pl.DataFrame:
    used = ~np.isnan(cases.X).any(axis=1) if complete_rows else np.ones(len(cases.y), dtype=bool)
    member, _, classes = strata(cases.y[used], (cases.groups if grouped else cases.rows)[used])
    counts = np.bincount(classes, minlength=len(cases.classes))
    tested = np.rint(test_share * counts).astype(int)
    for name, count, test in zip(cases.classes, counts, tested, strict=True):
        if test < 1 or count - test < 2:
            raise RoughdxError(
                f"holdout.test_share: {test_share} of the {count} usable cases of class {name!r} "
                "must leave at least one to test and two to train on."
            )
    drawn = []
    for repeat in range(1, repeats + 1):
        rng = np.random.default_rng(seed_for(seed, "holdout", repeat))
        fold = np.zeros(len(classes), dtype=int)
        for stratum, test in enumerate(tested):
            fold[rng.permutation(np.flatnonzero(classes == stratum))[:test]] = 1
        drawn.append(fold[member])
    return _table(cases.rows[used], drawn)


def by_site(cases: Cases, sites: Subgroups) -> pl.DataFrame:
    """A repeat for each site that is large enough to score, under the site's number.

    A patient who was seen there does not train at another site. Rows with no site only train.
    """
    parts = []
    for code in (one for one in sites.scored(cases) if sites.names[one] != MISSING):
        tested = sites.codes == code
        used = tested | ~np.isin(cases.groups, cases.groups[tested])
        if np.bincount(cases.y[used & ~tested], minlength=len(cases.classes)).min() >= 2:
            part = {"row": cases.rows[used], "fold": tested[used].astype(int)}
            parts.append(pl.DataFrame({"repeat": code + 1} | part))
    if not parts:
        raise RoughdxError(
            f"site: no site in {sites.column!r} can be left out. That takes {sites.NEEDS} there, "
            "and two cases of each class elsewhere."
        )
    return pl.concat(parts).cast(pl.Int64)


def independent_cases(cases: Cases) -> np.ndarray:
    """The groups of each class. A mixed group counts for its rarest class."""
    return np.bincount(strata(cases.y, cases.groups)[2], minlength=len(cases.classes))


def require_cases(cases: Cases, folds: int) -> None:
    """Every fold must test every class, or its sensitivity would be undefined."""
    counts = independent_cases(cases)
    if counts.min() < folds:
        raise RoughdxError(
            f"Too few cases: class {cases.classes[counts.argmin()]!r} has {counts.min()} "
            f"independent ones, and {folds} folds need one each. Add cases, or in params.yaml "
            "merge classes with data.classes or lower evaluation.folds."
        )


@dataclass(frozen=True)
class Splits:
    """Made one at a time, because all of a large table's would not fit in memory."""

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
