"""A list in place of a model's setting gives candidates, which nested tuning chooses among."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from roughdx.catalog import KINDS, LONG_TABLES_ONLY, SHORT_TABLES_ONLY, title
from roughdx.limits import LONG_TABLE_ROWS
from roughdx.settings import Reduct, Section, refuse

MAX_CANDIDATES = 200
Settings = dict[str, Any]


def varied(settings: Mapping[str, Any]) -> list[str]:
    return [key for key, value in settings.items() if isinstance(value, list)]


def count(settings: Mapping[str, Any]) -> int:
    return prod(len(settings[key]) for key in varied(settings))


def combinations(settings: Mapping[str, Any]) -> Iterator[Settings]:
    """
    >>> list(combinations({"c": [1, 10], "width": 3}))
    [{'c': 1, 'width': 3}, {'c': 10, 'width': 3}]
    """
    keys = varied(settings)
    for values in product(*(settings[key] for key in keys)):
        yield {**settings, **dict(zip(keys, values, strict=True))}


def first(settings: Mapping[str, Any]) -> Settings:
    return next(combinations(settings))


def validated(section: type[Section], given: Any) -> Settings:
    """All of a section's values, once every combination of its candidates is seen to be valid."""
    if not isinstance(given, dict):
        return dict(section.model_validate(given))
    for key in varied(given):
        if not given[key]:
            raise refuse(key, "an empty list gives no candidate.")
        if count(given) > MAX_CANDIDATES:
            raise refuse(key, too_many(count(given)))
    valid = [dict(section.model_validate(one)) for one in combinations(given)]
    values = {}
    for key in valid[0]:
        distinct = list({repr(one[key]): one[key] for one in valid}.values())
        values[key] = distinct if len(distinct) > 1 else distinct[0]
    return values


def too_many(found: int) -> str:
    return f"the candidates make {found:,} combinations, and the limit is {MAX_CANDIDATES}."


def members(settings: Mapping[str, Any], rows: int = 0) -> dict[str, Settings]:
    """The settings of each model that a model chooses among, by a label. It may be just itself.

    >>> list(members({"kind": "svm", "inputs": "all", "c": [1.0, 10.0], "width": 1.0}))
    ['c = 1.0', 'c = 10.0']
    """
    kind = KINDS[settings["kind"]]
    if kind.members:
        absent = SHORT_TABLES_ONLY if rows > LONG_TABLE_ROWS else LONG_TABLES_ONLY
        return {
            f"{title(name)}, {label}" if label else title(name): one
            for name, own in kind.members.items()
            if name not in absent
            for label, one in members({**settings, **own}).items()
        }
    keys = dict.fromkeys(["inputs", *kind.keys, *Reduct.model_fields])
    own = {key: settings[key] for key in keys if key in settings}
    found = {}
    for one in combinations(own):
        unused = () if one["inputs"] == "reduct" else Reduct.model_fields.keys() - kind.keys
        label = ", ".join(f"{key} = {one[key]}" for key in varied(own) if key not in unused)
        found[label] = {**settings, **one}
    return found
