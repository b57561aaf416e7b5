"""Ways to split the cases, as settings. `splits` draws them."""

from dataclasses import dataclass

from pydantic import Field

from roughdx.settings import Section


class Evaluation(Section):
    folds: int = Field(10, ge=2, le=100)
    repeats: int = Field(5, ge=1, le=1000)


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    repeats: int
    seed: int

    @property
    def splits(self) -> int:
        return self.folds * self.repeats


@dataclass(frozen=True)
class RandomSplits:
    test_share: float
    repeats: int
    complete_rows: bool
    grouped: bool
    seed: int

    @property
    def splits(self) -> int:
        return self.repeats
