"""The settings of the methods: their types, limits and defaults."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from roughdx.errors import choices

Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Trainer = Literal["gradient", "momentum", "sequential", "adaptive", "levenberg_marquardt"]


def refuse(key: str, reason: str) -> PydanticCustomError:
    """An error about one key of the section that is being checked."""
    return PydanticCustomError("refused", "{reason}", {"key": key, "reason": reason})


class Section(BaseModel):
    """A mapping in params.yaml. Unknown keys are errors, and `true` is not a number."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict | cls | None):
            keys = ", ".join(cls.model_fields)
            raise PydanticCustomError("keys", f"should be `key: value` pairs from {keys}")
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise refuse(str(key), f"no such setting. {choices(key, cls.model_fields)}")
        return {} if given is None else given


class Network(Section):
    hidden: int = Field(10, ge=1, le=1000)
    epochs: int = Field(1000, ge=1, le=1_000_000)
    learning_rate: float = Field(0.5, gt=0, le=100)
    momentum: float = Field(0.9, ge=0, lt=1)
    weight_decay: float = Field(0.3, ge=0)
    trainer: Trainer = "momentum"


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
    discretisation: Literal["equal_width", "equal_frequency", "none"] = "equal_width"
    bins: int = Field(4, ge=2, le=1000)
    search: Literal["genetic", "greedy"] = "genetic"
    search_population: int = Field(30, ge=2, le=100_000)
    search_generations: int = Field(40, ge=1, le=100_000)


class BinaryCoding(Section):
    bits: int = Field(8, ge=2, le=16)


class RuleNetwork(Section):
    pruning: Literal["weight", "heaviest", "entropy", "none"] = "weight"


class RoughNeuron(Section):
    links: Literal["full", "excitatory", "inhibitory"] = "full"
    ranges: dict[str, str] = Field({})


class HiddenReduct(Section):
    retrain: int = Field(100, ge=0, le=1_000_000)


class Svm(Section):
    c: Positive = 1.0
    width: Positive = 1.0


class Logistic(Section):
    c: Positive = 1.0


class NaiveBayes(Section):
    smoothing: Positive = 1e-9


class BinnedBayes(Section):
    levels: int = Field(10, ge=2, le=1000)
    pseudocount: Positive = 1.0


class Boosting(Section):
    rounds: int = Field(50, ge=1, le=10_000)
    shrinkage: float = Field(0.15, gt=0, le=1)
    depth: int = Field(3, ge=1, le=30)
    leaf: int = Field(10, ge=1)


class Tuning(Section):
    folds: int = Field(5, ge=2, le=100)
    score: Literal["brier", "accuracy", "auc"] = "brier"


class Forest(Section):
    trees: int = Field(100, ge=1, le=10_000)
    leaf: int = Field(1, ge=1)


# These are shared by all models; a model's own mapping overrides them.
SHARED: dict[str, type[Section]] = {"network": Network, "ga": GA, "reduct": Reduct}
