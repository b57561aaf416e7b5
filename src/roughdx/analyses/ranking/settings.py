"""The key `ranking` of a study."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, get_args

from pydantic import Field

from roughdx.analyses.study import Analysis, Study
from roughdx.models.model import Model
from roughdx.models.shape import Limit, Shape
from roughdx.models.training import Training
from roughdx.settings import KeyedSettings, require_among

Merit = Literal["variance", "r2", "auc", "fisher"]


class Ranking(Analysis):
    models: list[str] = Field(["ga_auc", "svm", "naive_bayes"], min_length=1)
    rankings: list[Merit] = Field(list(get_args(Merit)), min_length=1)
    components: int = Field(30, ge=1, le=200)
    repeats: int = Field(1, ge=1)

    def check(self, study: Study) -> None:
        single = [
            name
            for name, model in study.known.items()
            if not (model.kind.members or model.scope.columns)
        ]
        require_among(f"{study.home}.ranking.models", self.models, single)
        rankings = list(map(str, self.rankings))
        require_among(f"{study.home}.ranking.rankings", rankings, rankings)

    def models_used(self, study: Study) -> list[Model]:
        return [study.known[name] for name in self.models]

    def limits(self, study: Study, shape: Shape) -> Iterator[tuple[str, Limit]]:
        for model in self.models_used(study):
            for limit in model.untuned().limits(self.largest(shape)):
                yield f"{model.name} in ranking", limit

    def largest(self, shape: Shape) -> Shape:
        return replace(shape, inputs=min(shape.inputs, self.components))


def search(study: Study, model: str) -> KeyedSettings[tuple[Ranking, Training]]:
    """Return the settings of the component search for one classifier.

    The model's own list of columns is dropped, since its inputs here are principal components.
    """
    settings = study.setting("ranking", without=("models",))
    training = study.training(study.known[model].with_columns([]).untuned())
    alone = settings.value.model_copy(update={"models": [model]})
    return KeyedSettings((alone, training.value), training.keys | settings.keys)


def search_seconds(study: Study, model: str, shape: Shape) -> float:
    settings, training = search(study, model).value
    largest, splits = settings.largest(shape), study.evaluation.folds * settings.repeats + 1
    pca = 1e-8 * shape.inputs**2 * (shape.rows + shape.inputs)
    return splits * (pca + len(settings.rankings) * largest.inputs * training.seconds(largest))


SETTINGS = Ranking
