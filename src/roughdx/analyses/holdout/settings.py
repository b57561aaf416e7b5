"""The key `holdout` of a study."""

from typing import ClassVar

from pydantic import Field

from roughdx.analyses.study import Analysis, Study
from roughdx.evaluation.designs import RandomSplits
from roughdx.settings import KeyedSettings, require_among


class Holdout(Analysis):
    allows_censoring: ClassVar[bool] = True

    test_share: float = Field(0.3, gt=0, lt=1)
    repeats: int = Field(100, ge=1, le=10_000)
    complete_rows: bool = False
    grouped: bool = True
    models: list[str] | None = Field(None, min_length=1)

    def check(self, study: Study) -> None:
        require_among(f"{study.home}.holdout.models", self.models, list(study.models))

    def design(self, study: Study) -> KeyedSettings[RandomSplits]:
        splits = RandomSplits(
            self.test_share, self.repeats, self.complete_rows, self.grouped, study.seed
        )
        return KeyedSettings(
            splits, study.seeded().keys | study.setting("holdout", without=("models",)).keys
        )


SETTINGS = Holdout
