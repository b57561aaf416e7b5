"""What params.yaml says about one study: its data, and the experiments to run on it."""

from typing import Any, Literal, get_args

from pydantic import Field, model_validator

from roughdx.settings import Section, refuse
from roughdx.tables.spec import Data, External, Text

Order = Literal["variance", "r2", "auc", "fisher"]


class Holdout(Section):
    test_share: float = Field(0.3, gt=0, lt=1)
    repeats: int = Field(100, ge=1, le=10_000)
    complete_rows: bool = False
    grouped: bool = True
    models: list[str] | None = Field(None, min_length=1)


class Networks(Section):
    baseline: str = "bp"
    variants: dict[str, dict[str, Any]] = Field({})


class Trainers(Section):
    model: str = "binary_ga_bp"


class LearningCurve(Section):
    models: list[str] = Field(["naive_bayes"], min_length=1)
    features: dict[str, list[Text] | None] = Field({"all": None}, min_length=1)
    pool: int = Field(400, ge=8)
    test: int = Field(100, ge=1)
    step: int = Field(10, ge=2)
    draws: int = Field(50, ge=2, le=10_000)
    in_file_order: bool = False

    @model_validator(mode="after")
    def _enough_sizes(self) -> "LearningCurve":
        if not 4 <= self.pool // self.step <= 200:
            raise refuse("step", f"must give from 4 to 200 sizes up to the pool, {self.pool}.")
        return self


class Ranking(Section):
    models: list[str] = Field(["ga_auc", "svm", "naive_bayes"], min_length=1)
    rankings: list[Order] = Field(list(get_args(Order)), min_length=1)
    components: int = Field(30, ge=1, le=200)
    repeats: int = Field(1, ge=1)


class Threshold(Section):
    sensitivity: float | None = Field(None, gt=0, lt=1)
    miss_cost: float | None = Field(None, gt=0, le=1_000_000)
    models: list[str] | None = Field(None, min_length=1)

    @model_validator(mode="after")
    def _one_demand(self) -> "Threshold":
        if (self.sensitivity is None) == (self.miss_cost is None):
            raise refuse("sensitivity", "give this or miss_cost, and not both.")
        return self


class Study(Section):
    enabled: bool = True
    data: Data
    models: list[str] | None = Field(None, min_length=1)
    threshold: Threshold | None = None
    prevalence: float | None = Field(None, gt=0, lt=1)
    external: External | None = None
    holdout: Holdout | None = None
    networks: Networks | None = None
    trainers: Trainers | None = None
    learning_curve: LearningCurve | None = None
    ranking: Ranking | None = None
    claims: list[str] = Field([])

    @model_validator(mode="after")
    def _has_a_positive_class(self) -> "Study":
        for key in ("threshold", "prevalence"):
            if getattr(self, key) and self.data.positive is None:
                raise refuse(key, "is for two classes, with the disease named by data.positive.")
        return self
