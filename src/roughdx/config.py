"""params.yaml, checked in full before any job starts."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticCustomError
from ruamel.yaml import YAML, YAMLError

from roughdx.candidates import MAX_CANDIDATES, count, too_many, validated
from roughdx.catalog import KINDS, Kind
from roughdx.errors import RoughdxError, choices
from roughdx.papers import papers
from roughdx.settings import GA, SHARED, Reduct, Section, Tuning, refuse
from roughdx.study import Study
from roughdx.tables.spec import Data

PARAMS = Path("params.yaml")
# Fact ids are <study>.<model>.… or <study>.<one of these>.…, and reports/ has folders of its own.
RESERVED = {"claims", "data", "design", "holdout", "leader", "learning", "networks", "plots"}
RESERVED |= {"preview", "published", "ranking", "reduct", "rules", "trainers"}
RESERVED |= {"decision", "demand", "external", "methods"}


class Evaluation(Section):
    folds: int = Field(10, ge=2, le=100)
    repeats: int = Field(5, ge=1, le=1000)


class Model(Section):
    """The keys of a model's mapping that every kind has."""

    kind: Literal[tuple(KINDS)]  # type: ignore[valid-type]
    inputs: Literal["all", "reduct"] = "all"


class Params(Section):
    seed: int = Field(1, ge=0)
    evaluation: Evaluation = Evaluation()
    tuning: Tuning = Tuning()
    network: dict[str, Any] = Field({}, validate_default=True)
    ga: dict[str, Any] = Field({}, validate_default=True)
    reduct: dict[str, Any] = Field({}, validate_default=True)
    models: dict[str, dict[str, Any]] = Field(min_length=1)
    studies: dict[str, Study] = Field(min_length=1)

    @field_validator(*SHARED, mode="before")
    @classmethod
    def _with_candidates(cls, given: Any, field: ValidationInfo) -> dict[str, Any]:
        return validated(SHARED[str(field.field_name)], given)

    @model_validator(mode="after")
    def _names_resolve(self) -> "Params":
        _names("models", self.models)
        _names("studies", self.studies)
        for name in self.studies:
            self._study_resolves(name)
        if not any(study.enabled for study in self.studies.values()):
            raise refuse("studies", "at least one study must be enabled.")
        return self

    def _study_resolves(self, name: str) -> None:
        study, home, known = self.studies[name], f"studies.{name}", list(self.models)
        _among(f"{home}.models", study.models, known)
        _among(f"{home}.claims", study.claims, list(papers()))
        if study.holdout:
            _among(f"{home}.holdout.models", study.holdout.models, self.models_of(name))
        if study.threshold:
            _among(f"{home}.threshold.models", study.threshold.models, self.models_of(name))
        if study.networks:
            networks = [one for one in self.models_of(name) if self._kind(one).is_network]
            _among(f"{home}.networks.baseline", [study.networks.baseline], networks)
            _names(f"{home}.networks.variants", study.networks.variants)
            for variant in study.networks.variants.keys() & self.models.keys():
                raise refuse(f"{home}.networks.variants.{variant}", "a model has this name.")
        if study.trainers:
            started = [one for one in known if self._kind(one).is_network]
            started = [one for one in started if GA in self._kind(one).sections]
            _among(f"{home}.trainers.model", [study.trainers.model], started)
        if study.learning_curve:
            _among(f"{home}.learning_curve.models", study.learning_curve.models, known)
            _names(f"{home}.learning_curve.features", study.learning_curve.features)
        if study.ranking:
            single = [one for one in known if not self._kind(one).members]
            _among(f"{home}.ranking.models", study.ranking.models, single)
            rankings = list(map(str, study.ranking.rankings))
            _among(f"{home}.ranking.rankings", rankings, rankings)

    def _kind(self, model: str) -> Kind:
        return KINDS[plain(self.model(model))["kind"]]

    def models_of(self, study: str) -> list[str]:
        return self.studies[study].models or list(self.models)

    def variants_of(self, study: str) -> dict[str, dict[str, Any]]:
        """The settings of each network that only this study's comparison of networks has."""
        networks, home = self.studies[study].networks, f"studies.{study}.networks.variants"
        variants = networks.variants if networks else {}
        return {name: self._settings(own, f"{home}.{name}") for name, own in variants.items()}

    def model(self, name: str) -> dict[str, Any]:
        """Every setting that a model uses, under the dotted key that sets it."""
        return self._settings(self.models[name], f"models.{name}")

    def _settings(self, own: dict[str, Any], home: str) -> dict[str, Any]:
        if isinstance(own.get("kind"), list):
            reason = "takes no candidates. Give each kind a model, or use the kind auto."
            raise RoughdxError(f"{PARAMS}: {home}.kind: {reason}")
        head = _checked(Model, {k: v for k, v in own.items() if k in Model.model_fields}, home)
        kind, selects = KINDS[head["kind"]], head["inputs"] != "all"
        keys = dict.fromkeys(
            [*Model.model_fields, *kind.keys, *list(Reduct.model_fields) * selects]
        )
        for key in own:
            if key not in keys:
                reason = f"no such setting for this model. {choices(key, keys)}"
                raise RoughdxError(f"{PARAMS}: {home}.{key}: {reason}")
        used = {f"{home}.{key}": value for key, value in head.items()}
        for section in kind.sections + (Reduct,) * selects:
            shared = next((key for key, one in SHARED.items() if one is section), None)
            given = dict(getattr(self, shared)) if shared else {}
            given |= {key: own[key] for key in section.model_fields if key in own}
            for key, value in _checked(section, given, home).items():
                if key in keys:
                    used[f"{shared if shared and key not in own else home}.{key}"] = value
        if count(used) > MAX_CANDIDATES:
            raise RoughdxError(f"{PARAMS}: {home}: {too_many(count(used))}")
        return used


def _checked(section: type[Section], given: dict[str, Any], home: str) -> dict[str, Any]:
    with _reported(home):
        return validated(section, given)


def plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings by the last part of each dotted key."""
    return {key.rpartition(".")[2]: value for key, value in settings.items()}


def dotted(home: str, section: Section, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """A section's values under their full keys, as `dvc params diff` names them."""
    values = section.model_dump(mode="json")
    return {f"{home}.{key}": value for key, value in values.items() if key not in without}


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
    with _reported():
        params = Params.model_validate(given)
    for name in params.models:
        params.model(name)
    for study in params.studies:
        for name, settings in params.variants_of(study).items():
            if not KINDS[plain(settings)["kind"]].is_network:
                raise RoughdxError(
                    f"{PARAMS}: studies.{study}.networks.variants.{name}: must be a network."
                )
    return params


def check_data(given: dict[str, Any]) -> Data:
    """A table's settings, from a command's options."""
    with _reported(source="--"):
        return Data.model_validate(given)


def _names(key: str, names: Iterable[str]) -> None:
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in RESERVED:
            raise refuse(
                f"{key}.{name}",
                "a name is up to 40 lower-case letters, digits and _, starts with a letter, and "
                f"is none of {', '.join(sorted(RESERVED))}.",
            )


def _among(key: str, names: list[str] | None, allowed: list[str]) -> None:
    for place, name in enumerate(names or []):
        if name not in allowed:
            raise refuse(key, f"{name!r} is not known here. {choices(name, allowed)}")
        if names and names.index(name) != place:
            raise refuse(key, f"{name!r} is listed twice; list each once.")


@contextmanager
def _reported(*home: str, source: str = f"{PARAMS}: ") -> Iterator[None]:
    """Restate pydantic's errors with the dotted key that the user typed."""
    try:
        yield
    except ValidationError as failure:
        lines = []
        for error in failure.errors():
            path = [*home, *map(str, error["loc"])]
            if error["type"] == "refused":
                path, reason = [*path, error["ctx"]["key"]], error["ctx"]["reason"]
            elif path[-1:] == ["[key]"]:
                path, reason = path[:-1], "no such setting. A list needs brackets, as in [1, 10]."
            elif error["type"] == "list_type":
                reason = f"should be a list in brackets, as in [{error['input']}]."
            elif error["type"] == "missing":
                reason = "this setting is required."
            else:
                wanted = error["msg"].removeprefix("Input ").split(" or instance of")[0]
                reason = f"{wanted}, not {error['input']!r}."
            lines.append(f"{source}{'.'.join(path) or 'the file'}: {reason}")
        raise RoughdxError("\n".join(lines)) from None
    except PydanticCustomError as refusal:
        key = ".".join([*home, (refusal.context or {})["key"]])
        raise RoughdxError(f"{source}{key}: {refusal.message()}") from None
