"""The key `trainers` of a study."""

from collections.abc import Iterator

from roughdx.analyses.study import Analysis, Study
from roughdx.models.model import Model, limits_of
from roughdx.models.sections import GA, Network
from roughdx.models.shape import Limit, Shape
from roughdx.models.training import Training
from roughdx.settings import KeyedSettings, require_among


class Trainers(Analysis):
    model: str = "binary_ga_bp"

    def check(self, study: Study) -> None:
        networks = {name: one.kind for name, one in study.known.items() if one.kind.is_network}
        started = [name for name, kind in networks.items() if GA in kind.sections]
        require_among(f"{study.home}.trainers.model", [self.model], started)

    def models_used(self, study: Study) -> list[Model]:
        return [study.known[self.model]]

    def training(self, study: Study) -> KeyedSettings[Training]:
        """Without the model's own trainer, since all are tried."""
        keys = study.known[self.model].untuned().keys
        return study.training(
            Model(self.model, {k: v for k, v in keys.items() if not k.endswith(".trainer")})
        )

    def limits(self, study: Study, shape: Shape) -> Iterator[tuple[str, Limit]]:
        (one,) = self.training(study).value.model.candidates().values()
        for limit in limits_of(one.changed(Network, trainer="levenberg_marquardt"), shape):
            yield f"{self.model} in trainers", limit

    def seconds(self, study: Study, shape: Shape) -> float:
        return 30 * study.evaluation.folds * self.training(study).value.seconds(shape)


SETTINGS = Trainers
