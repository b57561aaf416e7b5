"""What every section of params.yaml is built on: strict types, and errors that name the key."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import PydanticCustomError

from roughdx.errors import RoughdxError, choices

T = TypeVar("T")
Keys = dict[str, Any]
PARAMS = Path("params.yaml")
# Fact ids are <study>.<model>.… or <study>.<one of these>.…, and reports/ has folders of its own.
RESERVED = {"claims", "data", "design", "holdout", "leader", "learning", "networks", "plots"}
RESERVED |= {"preview", "published", "ranking", "reduct", "rules", "trainers"}
RESERVED |= {"decision", "demand", "external", "methods"}


def refuse(key: str, reason: str) -> PydanticCustomError:
    """An error about one key of the section that is being checked."""
    return PydanticCustomError("refused", "{reason}", {"key": key, "reason": reason})


class Section(BaseModel):
    """A mapping in params.yaml. Unknown keys are errors, and `true` is not a number."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def setting_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: Any) -> Any:
        if not isinstance(section, dict | cls | None):
            keys = ", ".join(cls.setting_names())
            raise PydanticCustomError("keys", f"should be `key: value` pairs from {keys}")
        for key in section if isinstance(section, dict) else ():
            if key not in cls.setting_names():
                raise refuse(str(key), f"no such setting. {choices(key, cls.setting_names())}")
        return {} if section is None else section


@dataclass(frozen=True)
class KeyedSettings(Generic[T]):
    """Settings as a job gets them. Its script reads the typed `value`.

    `keys` has the same settings under their dotted keys, as `dvc params diff` names them. They go
    into the result's key and its record.
    """

    value: T
    keys: Keys


def dotted(home: str, section: Section, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """A section's values under their full keys, as `dvc params diff` names them."""
    values = section.model_dump(mode="json", by_alias=True)
    return {f"{home}.{key}": value for key, value in values.items() if key not in without}


def plain(settings: dict[str, Any]) -> dict[str, Any]:
    """Recorded settings by the last part of each dotted key."""
    return {key.rpartition(".")[2]: value for key, value in settings.items()}


def require_names(key: str, names: Iterable[str]) -> None:
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in RESERVED:
            raise refuse(
                f"{key}.{name}",
                "a name is up to 40 lower-case letters, digits and _, starts with a letter, and "
                f"is none of {', '.join(sorted(RESERVED))}.",
            )


def require_among(key: str, names: list[str] | None, allowed: list[str]) -> None:
    for place, name in enumerate(names or []):
        if name not in allowed:
            raise refuse(key, f"{name!r} is not known here. {choices(name, allowed)}")
        if names and names.index(name) != place:
            raise refuse(key, f"{name!r} is listed twice; list each once.")


@contextmanager
def reported(*home: str, source: str = f"{PARAMS}: ") -> Iterator[None]:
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
