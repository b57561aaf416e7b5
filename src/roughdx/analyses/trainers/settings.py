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
        networks = {
            name: model.kind for name, model in study.known.items() if model.kind.is_network
        }
        with_ga = [name for name, kind in networks.items() if GA in kind.sections]
        require_among(f"{study.home}.trainers.model", [self.model], with_ga)

    def models_used(self, study: Study) -> list[Model]:
        return [study.known[self.model]]

    def training(self, study: Study) -> KeyedSettings[Training]:
        """Return the model's training settings without its trainer, since every one is tried."""
        return study.training(study.known[self.model].untuned().without("trainer"))

    def limits(self, study: Study, shape: Shape) -> Iterator[tuple[str, Limit]]:
        (candidate,) = self.training(study).value.model.candidates().values()
        for limit in limits_of(candidate.changed(Network, trainer="levenberg_marquardt"), shape):
            yield f"{self.model} in trainers", limit

    def seconds(self, study: Study, shape: Shape) -> float:
        return 30 * study.evaluation.folds * self.training(study).value.seconds(shape)


SETTINGS = Trainers
