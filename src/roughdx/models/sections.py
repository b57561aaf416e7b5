"""The sections of params.yaml that all models share. A model's own mapping overrides them."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from roughdx.settings import Section, refuse

Share = Annotated[float, Field(ge=0, le=1)]
PaperTrainer = Literal["gradient", "momentum", "sequential", "adaptive", "levenberg_marquardt"]


# What only the papers' trainers use.
DESCENT = ("epochs", "learning_rate", "momentum", "weight_decay")


def with_trainer(given: dict[str, Any], inherited: Any = "calibrated") -> dict[str, Any]:
    """Choose the trainer `momentum` for settings, such as `epochs`, that `calibrated` ignores."""
    stated = [key for key in DESCENT if key in given]
    if stated and given.get("trainer") == "calibrated":
        raise refuse(stated[0], "is not used by the trainer calibrated. Remove it, or the trainer.")
    return {"trainer": "momentum"} | given if stated and inherited == "calibrated" else given


class Network(Section):
    hidden: int = Field(10, ge=1, le=1000)
    epochs: int = Field(1000, ge=1, le=1_000_000)
    learning_rate: float = Field(0.5, gt=0, le=100)
    momentum: float = Field(0.9, ge=0, lt=1)
    weight_decay: float = Field(0.3, ge=0)
    trainer: Literal["calibrated", PaperTrainer] = "calibrated"


class GA(Section):
    population: int = Field(50, ge=2, le=100_000)
    generations: int = Field(100, ge=1, le=100_000)
    crossover: Share = 0.9
    mutation: Share = 0.02
    elite: int = Field(1, ge=1)

    @model_validator(mode="after")
    def _room_for_children(self) -> "GA":
        if self.elite >= self.population:
            raise refuse("elite", f"must be below the population, which is {self.population}.")
        return self


class Reduct(Section):
    discretisation: Literal["equal_width", "equal_frequency", "entropy", "none"] = "equal_width"
    bins: int = Field(4, ge=2, le=1000)
    search: Literal["genetic", "greedy", "approximate"] = "genetic"
    search_population: int = Field(30, ge=2, le=100_000)
    search_generations: int = Field(40, ge=1, le=100_000)


class Tuning(Section):
    folds: int = Field(5, ge=2, le=100)
    score: Literal["brier", "accuracy", "auc"] = "brier"


class Threshold(Section):
    sensitivity: float | None = Field(None, gt=0, lt=1)
    miss_cost: float | None = Field(None, gt=0, le=1_000_000)
    models: list[str] | None = Field(None, min_length=1)

    @model_validator(mode="after")
    def _one_demand(self) -> "Threshold":
        if (self.sensitivity is None) == (self.miss_cost is None):
            raise refuse("sensitivity", "give this or miss_cost, and not both.")
        return self


SHARED: dict[str, type[Section]] = {"network": Network, "ga": GA, "reduct": Reduct}
