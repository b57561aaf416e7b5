"""The key `learning_curve` of a study."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from pydantic import Field, model_validator

from roughdx.analyses.study import Analysis, Study
from roughdx.data.tables.spec import Text
from roughdx.models.model import Model
from roughdx.models.shape import Limit, Shape
from roughdx.models.training import Training
from roughdx.settings import KeyedSettings, refuse, require_among, require_names


class LearningCurve(Analysis):
    models: list[str] = Field(["naive_bayes"], min_length=1)
    features: dict[str, list[Text] | None] = Field({"all": None}, min_length=1)
    pool: int = Field(400, ge=8)
    test: int = Field(100, ge=1)
    step: int = Field(10, ge=2)
    draws: int = Field(50, ge=2, le=10_000)
    in_file_order: bool = False

    @model_validator(mode="after")
    def _enough_sizes(self) -> "LearningCurve":
        if not 4 <= len(self.sizes) <= 200:
            raise refuse("step", f"must give from 4 to 200 sizes up to the pool, {self.pool}.")
        return self

    @property
    def sizes(self) -> range:
        return range(self.step, self.pool + 1, self.step)

    def check(self, study: Study) -> None:
        require_among(f"{study.home}.learning_curve.models", self.models, list(study.known))
        require_names(f"{study.home}.learning_curve.features", self.features)

    def models_used(self, study: Study) -> list[Model]:
        return [study.known[name] for name in self.models]

    def limits(self, study: Study, shape: Shape) -> Iterator[tuple[str, Limit]]:
        for columns in self.features.values():
            inputs = len(columns) if columns else shape.inputs
            yield from super().limits(study, replace(shape, rows=self.pool, inputs=inputs))


def curves(study: Study) -> list[dict[str, str]]:
    """The model and the set of attributes of each curve that the study asks for."""
    if not (settings := study.analyses.get("learning_curve")):
        return []
    assert isinstance(settings, LearningCurve)
    pairs = product(settings.models, settings.features)
    return [{"model": model, "features": features} for model, features in pairs]


def curve(study: Study, model: str, features: str) -> KeyedSettings[tuple[LearningCurve, Training]]:
    """The settings of one curve alone, so that asking for another does not draw this one again."""
    settings, known = study.setting("learning_curve", without=("models",)), study.known[model]
    columns = settings.value.features[features]
    training = study.training(known.with_columns(columns) if columns else known)
    keys = training.keys | settings.keys
    keys[f"{study.home}.learning_curve.features"] = {features: columns}
    alone = settings.value.model_copy(update={"models": [model], "features": {features: columns}})
    return KeyedSettings((alone, training.value), keys)


def curve_seconds(study: Study, model: str, shape: Shape) -> float:
    settings, training = study.setting("learning_curve").value, study.training(study.known[model])
    fit = training.value.seconds(replace(shape, rows=settings.pool))
    return len(settings.sizes) * settings.draws * fit


SETTINGS = LearningCurve
