"""params.yaml, checked in full before any job starts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from roughdx.catalog import KINDS
from roughdx.errors import RoughdxError, choices
from roughdx.papers import papers
from roughdx.settings import GA, SHARED, Network, Reduct, Section, refuse
from roughdx.tables.spec import Data

PARAMS = Path("params.yaml")
# Fact ids are <study>.<model>.… or <study>.<one of these>.…, and reports/ has folders of its own.
RESERVED = {"claims", "data", "design", "holdout", "leader", "plots", "published", "reduct"}


class Evaluation(Section):
    folds: int = Field(10, ge=2, le=100)
    repeats: int = Field(5, ge=1, le=1000)


class Holdout(Section):
    test_share: float = Field(0.3, gt=0, lt=1)
    repeats: int = Field(100, ge=1, le=10_000)
    complete_rows: bool = False
    grouped: bool = True
    models: list[str] | None = Field(None, min_length=1)


class Study(Section):
    enabled: bool = True
    data: Data
    models: list[str] | None = Field(None, min_length=1)
    holdout: Holdout | None = None
    claims: list[str] = Field([])


class Model(Section):
    """The keys of a model's mapping that every kind has."""

    kind: Literal[tuple(KINDS)]  # type: ignore[valid-type]
    inputs: Literal["all", "reduct"] = "all"


class Params(Section):
    seed: int = Field(1, ge=0)
    evaluation: Evaluation = Evaluation()
    network: Network = Network()
    ga: GA = GA()
    reduct: Reduct = Reduct()
    models: dict[str, dict[str, Any]] = Field(min_length=1)
    studies: dict[str, Study] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_resolve(self) -> "Params":
        for section in ("models", "studies"):
            for name in getattr(self, section):
                if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in RESERVED:
                    raise refuse(
                        f"{section}.{name}",
                        "a name is up to 40 lower-case letters, digits and _, starts with a "
                        f"letter, and is none of {', '.join(sorted(RESERVED))}.",
                    )
        for name, study in self.studies.items():
            _among(f"studies.{name}.models", study.models, list(self.models))
            _among(f"studies.{name}.claims", study.claims, list(papers()))
            if study.holdout:
                _among(f"studies.{name}.holdout.models", study.holdout.models, self.models_of(name))
        if not any(study.enabled for study in self.studies.values()):
            raise refuse("studies", "at least one study must be enabled.")
        return self

    def models_of(self, study: str) -> list[str]:
        return self.studies[study].models or list(self.models)

    def model(self, name: str) -> dict[str, Any]:
        """Every setting that a model uses, under the dotted key that sets it."""
        own, home = self.models[name], f"models.{name}"
        with _reported(home):
            head = Model.model_validate({k: v for k, v in own.items() if k in Model.model_fields})
        sections = KINDS[head.kind].sections + (Reduct,) * (head.inputs == "reduct")
        allowed = [*Model.model_fields, *(key for one in sections for key in one.model_fields)]
        for key in own:
            if key not in allowed:
                reason = f"no such setting for this model. {choices(key, allowed)}"
                raise RoughdxError(f"{PARAMS}: {home}.{key}: {reason}")
        used = dotted(home, head)
        for section in sections:
            shared = next((key for key, kind in SHARED.items() if kind is section), None)
            given = dict(getattr(self, shared)) if shared else {}
            given |= {key: own[key] for key in section.model_fields if key in own}
            with _reported(home):
                for key, value in section.model_validate(given):
                    used[f"{shared if shared and key not in own else home}.{key}"] = value
        return used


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
    return params


def _among(key: str, names: list[str] | None, allowed: list[str]) -> None:
    for place, name in enumerate(names or []):
        if name not in allowed:
            raise refuse(key, f"{name!r} is not known here. {choices(name, allowed)}")
        if names and names.index(name) != place:
            raise refuse(key, f"{name!r} is listed twice; list each once.")


@contextmanager
def _reported(*home: str) -> Iterator[None]:
    """Restate pydantic's errors with the dotted key that the user typed."""
    try:
        yield
    except ValidationError as failure:
        lines = []
        for error in failure.errors():
            path = [*home, *map(str, error["loc"])]
            if error["type"] == "refused":
                path, reason = [*path, error["ctx"]["key"]], error["ctx"]["reason"]
            elif error["type"] == "missing":
                reason = "this setting is required."
            else:
                wanted = error["msg"].removeprefix("Input ").split(" or instance of")[0]
                reason = f"{wanted}, not {error['input']!r}."
            lines.append(f"{PARAMS}: {'.'.join(path) or 'the file'}: {reason}")
        raise RoughdxError("\n".join(lines)) from None
