"""A JSON schema of params.yaml for editors, generated from the typed settings.

`python -m roughdx.cli.starter.schema` prints it. It checks each key and value by itself, and leaves
it to a run to check how they fit together.
"""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from roughdx.config.params import Params
from roughdx.models.catalog import KINDS
from roughdx.models.kind import Kind
from roughdx.models.model import Head, Scope
from roughdx.models.sections import SHARED, Reduct
from roughdx.settings import Section

SCHEMA_FILE = "params.schema.json"
# `positive: 4` names the text in a cell, although YAML reads it as a number.
CELL_TEXT = {"type": ["string", "number", "boolean"]}


class _Generator(GenerateJsonSchema):
    """Adds what the validators accept and refuse, which the types alone do not show."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        section = super().model_schema(schema)
        section.pop("description", None)  # A docstring is written for programmers.
        may_be_empty = {} if "required" in section else {"type": ["object", "null"]}
        return section | may_be_empty | {"additionalProperties": False}

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        inner = super().function_before_schema(schema)
        if inner == {"type": "string"}:
            return dict(CELL_TEXT)
        if {"type": "string"} in inner.get("anyOf", []):
            return {"anyOf": [*inner["anyOf"], {"type": "number"}]}
        return inner


def params_schema() -> str:
    """The text of the schema's file."""
    of_kinds = [section for kind in KINDS.values() for section in kind.sections]
    with_candidates = list(dict.fromkeys([*SHARED.values(), *of_kinds]))
    sections: list[type[Section]] = [Params, Head, Scope, *with_candidates]
    definitions = models_json_schema(
        [(section, "validation") for section in sections], schema_generator=_Generator
    )[1]["$defs"]
    for section in with_candidates:
        settings = definitions[section.__name__]["properties"]
        settings |= {key: _or_candidates(value) for key, value in settings.items()}
    head = definitions[Head.__name__]["properties"]
    head["inputs"] = _or_candidates(head["inputs"])
    definitions["Model"] = {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": _reference(Head, "kind")},
        "allOf": [_settings_of(kind) for kind in KINDS.values()],
    }

    # The types leave these mappings open, because they are validated later, or in two forms.
    root, model = definitions.pop(Params.__name__), {"$ref": "#/$defs/Model"}
    root["properties"] |= {key: _reference(section) for key, section in SHARED.items()}
    root["properties"]["models"]["additionalProperties"] = model
    definitions["Networks"]["properties"]["variants"]["additionalProperties"] = model
    marks, marks_by_column = definitions["Data"]["properties"]["missing"]["anyOf"]
    marks_by_column["additionalProperties"] = {"anyOf": [marks, CELL_TEXT]}

    draft = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "roughdx settings"}
    return json.dumps(root | draft | {"$defs": definitions}, indent=1, sort_keys=True) + "\n"


def _or_candidates(setting: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": [setting, {"type": "array", "items": setting, "minItems": 1}]}


def _reference(section: type[Section], key: str | None = None) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{section.__name__}" + (f"/properties/{key}" if key else "")}


def _settings_of(kind: Kind) -> JsonSchemaValue:
    """The keys that a model of this kind may have. Any kind may read a reduct."""
    common = {key: section for section in (Head, Scope, Reduct) for key in section.model_fields}
    specific = {
        key: section
        for section in kind.sections
        for key in section.model_fields
        if key in kind.keys
    }
    allowed = {key: _reference(section, key) for key, section in (common | specific).items()}
    required = [key for key, section in specific.items() if section.model_fields[key].is_required()]
    return {
        "if": {"properties": {"kind": {"const": kind.name}}, "required": ["kind"]},
        "then": {"properties": allowed, "required": required, "additionalProperties": False},
    }


if __name__ == "__main__":
    print(params_schema(), end="")
