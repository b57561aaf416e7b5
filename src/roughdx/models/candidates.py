"""A list in place of a model's setting gives candidates, which nested tuning chooses among."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from roughdx.settings import Section, refuse

MAX_CANDIDATES = 200
Settings = dict[str, Any]


def varied(settings: Mapping[str, Any]) -> list[str]:
    """A model's `columns` are a list too, but one value."""
    lists = (key for key, value in settings.items() if isinstance(value, list))
    return [key for key in lists if not key.endswith(".columns")]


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
