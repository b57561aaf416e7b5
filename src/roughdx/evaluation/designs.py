"""The settings of each resampling design. The module `splits` draws the splits."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field

from roughdx.settings import Section

# The scores that may rank the models.
Primary = Literal["brier", "auc", "accuracy"]
PRIMARIES = get_args(Primary)


class Evaluation(Section):
    """The section `evaluation` of params.yaml: the folds, and the score that ranks models."""

    folds: int = Field(10, ge=2, le=100)
    repeats: int = Field(5, ge=1, le=1000)
    primary: Primary = "brier"


@dataclass(frozen=True)
class CrossValidation:
    """Repeated, stratified cross-validation that keeps each patient in one fold."""

    folds: int
    repeats: int
    seed: int

    @property
    def splits(self) -> int:
        return self.folds * self.repeats


@dataclass(frozen=True)
class BySite:
    """Leave-one-site-out validation. `splits` is only an estimate, for the scheduler."""

    splits: int = 20


@dataclass(frozen=True)
class RandomSplits:
    """Repeated hold-out splits. With `grouped`, a patient's rows stay on one side."""

    test_share: float
    repeats: int
    complete_rows: bool
    grouped: bool
    seed: int

    @property
    def splits(self) -> int:
        return self.repeats
