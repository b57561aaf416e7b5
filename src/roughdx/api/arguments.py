"""Put the arguments of `run_study` into params.yaml, and keep what the user has edited there."""

import io
import json
import os
import warnings
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from ruamel.yaml import YAML

from roughdx.config.params import Params, StudySection
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError, choices

# Values by their dotted keys in params.yaml. None stands for a key that is absent.
Settings = dict[str, Any]
DATA_KEYS = [key for key in Data.model_fields if key not in ("path", "url", "sha256")]
READING_KEYS = ["id", "decimal", "missing", "ignore"]
STUDY_KEYS = [key for key in StudySection.model_fields if key not in ("data", "enabled")]
SHARED_KEYS = [key for key in Params.model_fields if key not in ("models", "studies")]


def as_settings(study: str, arguments: Mapping[str, Any]) -> Settings:
    """Give each keyword argument its dotted key.

    >>> as_settings("flu", {"label": "dx", "models": ("svm",), "evaluation": {"folds": 3}})
    {'studies.flu.data.label': 'dx', 'studies.flu.models': ['svm'], 'evaluation.folds': 3}
    """
    settings: Settings = {}
    for key, value in checked_arguments(arguments, [*DATA_KEYS, *STUDY_KEYS, *SHARED_KEYS]).items():
        if key == "models" and isinstance(value, dict):
            settings |= {f"models.{name}": model for name, model in value.items()}
            value = list(value)
        if key in SHARED_KEYS and isinstance(value, dict):
            settings |= {f"{key}.{name}": setting for name, setting in value.items()}
        elif key in SHARED_KEYS:
            settings[key] = value
        else:
            settings[f"studies.{study}.{'data.' if key in DATA_KEYS else ''}{key}"] = value
    return {key: value for key, value in settings.items() if value is not None}


def checked_arguments(arguments: Mapping[str, Any], allowed: list[str]) -> dict[str, Any]:
    """Return those that are not None, with the types that params.yaml would give them."""
    for key in (key for key in arguments if key not in allowed):
        raise RoughdxError(f"{key}: no such setting. {choices(key, allowed, limit=60)}")
    return {
        key: _as_yaml_value(key, value) for key, value in arguments.items() if value is not None
    }


def _as_yaml_value(key: str, value: Any) -> Any:
    def convert(item: Any) -> Any:
        if isinstance(item, set | frozenset):
            return sorted(item)
        return item.tolist() if hasattr(item, "tolist") else os.fspath(item)

    try:
        return json.loads(json.dumps(value, default=convert))
    except TypeError:
        raise RoughdxError(
            f"{key}: should be made of text, numbers, lists and dicts, as in params.yaml."
        ) from None


def value_at(params: Any, key: str) -> Any:
    for part in key.split("."):
        params = params.get(part) if isinstance(params, dict) else None
    return params


def with_settings(params: Any, settings: Settings) -> Any:
    """Return a copy with these values, and without the keys whose value is None."""
    params = deepcopy(params)
    for key, value in settings.items():
        *parents, last = key.split(".")
        section = params
        for part in parents:
            if not isinstance(section.get(part), dict):
                section[part] = {}
            section = section[part]
        if value is None:
            section.pop(last, None)
        else:
            section[last] = value
    return params


def updates(params: Any, defaults: Any, previous: Settings, wanted: Settings) -> Settings:
    """Work out what to change in `params`, from the settings of the previous call and this one.

    A setting that a call leaves out has its value in `defaults`. Any value but the previous call's
    is the user's edit, and is never replaced.
    """
    changes = {}
    for key in previous | wanted:
        in_file, default = value_at(params, key), value_at(defaults, key)
        before, now = previous.get(key, default), wanted.get(key, default)
        if in_file == now:
            continue
        if in_file == before:
            changes[key] = now
        elif key in wanted:
            clash = f"params.yaml has {key}: {json.dumps(in_file)}, and this call gives {now!r}."
            if now != previous.get(key):
                raise RoughdxError(
                    f"{clash} The file's value did not come from run_study, so it is not replaced. "
                    "Make the two agree, or leave the argument out."
                )
            warnings.warn(f"{clash} The edit in the file is kept and used.", stacklevel=5)
    return changes


def parse_yaml(text: str) -> Any:
    """Parse it so that `yaml_text` gives its comments back."""
    return _yaml().load(text)


def yaml_text(params: Any) -> str:
    text = io.StringIO()
    _yaml().dump(params, text)
    return text.getvalue()


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.default_flow_style = True, 1000, None
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml
