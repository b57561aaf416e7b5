"""params.yaml, checked in full before any job starts."""

from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, ValidationInfo, create_model, field_validator, model_validator
from ruamel.yaml import YAML, YAMLError

from roughdx import analyses
from roughdx.analyses.claims.papers import papers
from roughdx.analyses.study import Study, StudyConfig
from roughdx.errors import RoughdxError
from roughdx.evaluation.designs import Evaluation
from roughdx.models.candidates import validated
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.models.sections import SHARED, Tuning, with_trainer
from roughdx.models.updating.settings import with_parent
from roughdx.settings import PARAMS, Section, refuse, reported, require_among, require_names

# A folder of `analyses` that has settings gives every study an optional key of its name.
_OPTIONAL: dict[str, Any] = {
    name: (import_module(f"{analyses.__name__}.{name}.settings").SETTINGS | None, None)
    for name in sorted(
        path.parent.name for path in Path(analyses.__file__).parent.glob("*/settings.py")
    )
}
_NO_SKILL = {"kind": NO_SKILL}
if TYPE_CHECKING:
    StudySection = StudyConfig
else:
    StudySection = create_model(
        "StudySection", __base__=StudyConfig, __module__=__name__, **_OPTIONAL
    )


class Params(Section):
    seed: int = Field(1, ge=0)
    evaluation: Evaluation = Evaluation()
    tuning: Tuning = Tuning()
    network: dict[str, Any] = Field({}, validate_default=True)
    ga: dict[str, Any] = Field({}, validate_default=True)
    reduct: dict[str, Any] = Field({}, validate_default=True)
    models: dict[str, dict[str, Any]] = Field(min_length=1)
    studies: dict[str, StudySection] = Field(min_length=1)

    @field_validator(*SHARED, mode="before")
    @classmethod
    def _with_candidates(cls, given: Any, field: ValidationInfo) -> dict[str, Any]:
        if field.field_name == "network" and isinstance(given, dict):
            given = with_trainer(given)
        return validated(SHARED[str(field.field_name)], given)

    @model_validator(mode="after")
    def _names_resolve(self) -> "Params":
        require_names("models", self.models)
        require_names("studies", self.studies)
        if self.models.get(NO_SKILL, _NO_SKILL) != _NO_SKILL:
            raise refuse(f"models.{NO_SKILL}", "every study has this model. Rename yours.")
        for study in map(self.study, self.studies):
            require_among(f"{study.home}.models", study.config.models, list(self.known))
            if not study.own_models:
                raise refuse(f"{study.home}.models", f"should have a model besides {NO_SKILL}.")
            if reference := study.config.reference:
                require_among(f"{study.home}.reference", [reference], list(study.models))
            require_among(f"{study.home}.claims", study.config.claims, list(papers()))
            if threshold := study.config.threshold:
                require_among(
                    f"{study.home}.threshold.models", threshold.models, list(study.models)
                )
            for analysis in study.analyses.values():
                analysis.check(study)
        if not any(study.enabled for study in self.studies.values()):
            raise refuse("studies", "at least one study must be enabled.")
        return self

    @property
    def shared(self) -> dict[str, dict[str, Any]]:
        return {key: getattr(self, key) for key in SHARED}

    @cached_property
    def known(self) -> dict[str, Model]:
        models = self.models | {NO_SKILL: _NO_SKILL}
        return {
            name: Model.of(f"models.{name}", with_parent(name, models), self.shared)
            for name in models
        }

    def study(self, name: str) -> Study:
        config = self.studies[name]
        return Study(name, config, self.seed, self.evaluation, self.tuning, self.shared, self.known)

    def enabled(self) -> dict[str, Study]:
        return {name: self.study(name) for name, config in self.studies.items() if config.enabled}


def load_params(path: Path = PARAMS) -> Params:
    try:
        given = YAML(typ="safe", pure=True).load(path)
    except FileNotFoundError:
        raise RoughdxError(f"There is no {path} here. Run from the folder that holds it.") from None
    except YAMLError as error:
        reason = str(error).split("To suppress this check")[0].strip()
        raise RoughdxError(f"{path} is not valid YAML in UTF-8: {reason}") from None
    return check_params(given)


def check_params(given: Any) -> Params:
    with reported():
        return Params.model_validate(given)
