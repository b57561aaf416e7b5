"""The key `networks` of a study."""

from typing import Any

from pydantic import Field

from roughdx.analyses.study import Analysis, Study
from roughdx.models.model import Model
from roughdx.settings import refuse, require_among, require_names


class Networks(Analysis):
    baseline: str = "bp"
    variants: dict[str, dict[str, Any]] = Field({})

    def check(self, study: Study) -> None:
        home = f"{study.home}.networks"
        networks = [name for name, model in study.models.items() if model.kind.is_network]
        require_among(f"{home}.baseline", [self.baseline], networks)
        require_names(f"{home}.variants", self.variants)
        for variant in self.variants.keys() & study.known.keys():
            raise refuse(f"{home}.variants.{variant}", "a model has this name.")
        for model in (
            variant_model
            for variant_model in self.models_used(study)
            if not variant_model.kind.is_network
        ):
            raise refuse(f"{home}.variants.{model.name}", "must be a network.")

    def models_used(self, study: Study) -> list[Model]:
        home = f"{study.home}.networks.variants"
        return [
            Model.of(f"{home}.{name}", settings, study.shared)
            for name, settings in self.variants.items()
        ]

    def compared(self, study: Study) -> list[str]:
        networks = [name for name, model in study.models.items() if model.kind.is_network]
        return [*networks, *self.variants]


SETTINGS = Networks
