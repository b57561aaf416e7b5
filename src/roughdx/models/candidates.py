"""A list in place of a model's setting gives candidates, which nested tuning chooses among."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, TypeVar

from roughdx.settings import Section, refuse

MAX_CANDIDATES = 200
Settings = dict[str, Any]
S = TypeVar("S", bound=Section)
T = TypeVar("T")


def varied(settings: Mapping[str, Any]) -> list[str]:
    """The keys that have a list of candidates. A model's `columns` are a list, but one value."""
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


def typed_candidates(section: type[S], given: Any) -> tuple[S, ...]:
    """A validated section for each distinct combination of the candidates that a user gave."""
    if not isinstance(given, dict):
        return (section.model_validate(given),)
    for key in varied(given):
        if not given[key]:
            raise refuse(key, "an empty list gives no candidate.")
        if count(given) > MAX_CANDIDATES:
            raise refuse(key, too_many(count(given)))
    return tuple(distinct(map(section.model_validate, combinations(given))))


def as_written(candidates: Sequence[Section]) -> Settings:
    """The form of params.yaml: each setting's one value, or the list of its candidates."""
    settings = {}
    for key in type(candidates[0]).model_fields:
        values = distinct(getattr(candidate, key) for candidate in candidates)
        settings[key] = values if len(values) > 1 else values[0]
    return settings


def validated(section: type[Section], given: Any) -> Settings:
    """All of a section's values, once every combination of its candidates is seen to be valid."""
    return as_written(typed_candidates(section, given))


def distinct(values: Iterable[T]) -> list[T]:
    """Drop repeated values and keep the order. The values need not be hashable."""
    return list({repr(value): value for value in values}.values())


def too_many(total: int) -> str:
    return f"the candidates make {total:,} combinations, and the limit is {MAX_CANDIDATES}."
