"""A model of params.yaml: a kind, and a value or several candidates for each of its settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from roughdx.data.tables.spec import Text
from roughdx.errors import RoughdxError, choices
from roughdx.models.candidates import (
    MAX_CANDIDATES,
    combinations,
    count,
    first,
    too_many,
    validated,
    varied,
)
from roughdx.models.catalog import KINDS, NAMES, module_of, title
from roughdx.models.kind import Candidate, Kind
from roughdx.models.sections import DESCENT, SHARED, Network, Reduct, with_trainer
from roughdx.models.shape import Limit, Shape
from roughdx.settings import PARAMS, Keys, Section, plain, refuse, reported

# Protobuf, in which ONNX is written, stops at 2 GB.
MOST_SAVED_MEGABYTES = 2_000


class Head(Section):
    """The keys of a model's mapping that every kind has."""

    kind: Literal[NAMES]  # type: ignore[valid-type]
    inputs: Literal["all", "reduct"] = "all"


class Scope(Section):
    """Keys that any model may state, and that take no candidates."""

    columns: list[Text] | None = Field(None, min_length=1)
    seed: int | None = Field(None, ge=0)


@dataclass(frozen=True)
class Model:
    """`keys` has every setting that it uses, under the dotted key that sets it."""

    name: str
    keys: Keys

    @classmethod
    def of(cls, home: str, own: dict[str, Any], shared: dict[str, dict[str, Any]]) -> "Model":
        """Check the mapping at the dotted key `home`, and complete it from the shared sections."""
        if isinstance(own.get("kind"), list):
            reason = "takes no candidates. Give each kind a model, or use the kind auto."
            raise RoughdxError(f"{PARAMS}: {home}.kind: {reason}")
        with reported(home):
            head = validated(Head, {key: own[key] for key in own if key in Head.model_fields})
        kind, selects = KINDS[head["kind"]], head["inputs"] != "all"
        allowed = dict.fromkeys(
            [*head, *Scope.model_fields, *kind.keys, *list(Reduct.model_fields) * selects]
        )
        for key in (key for key in own if key not in allowed):
            reason = f"no such setting for this model. {choices(key, allowed)}"
            raise RoughdxError(f"{PARAMS}: {home}.{key}: {reason}")
        keys = {f"{home}.{key}": value for key, value in head.items()}
        with reported(home):
            own = kind.complete(own)
            scope = Scope(**{key: own[key] for key in Scope.model_fields if key in own})
            if scope.columns and len(set(scope.columns)) < len(scope.columns):
                raise refuse("columns", "list each column once.")
            keys |= {f"{home}.{key}": value for key, value in scope if value is not None}
            if Network in kind.sections:
                inherited = shared.get("network", {}).get("trainer", "calibrated")
                own = with_trainer(own, inherited)
                if own.get("trainer", inherited) == "calibrated":
                    allowed = {key: None for key in allowed if key not in DESCENT}
        for section in kind.sections + (Reduct,) * selects:
            origin = next((key for key, one in SHARED.items() if one is section), home)
            given = shared.get(origin, {}) | {
                key: own[key] for key in section.model_fields if key in own
            }
            with reported(home):
                values = validated(section, given)
            keys |= {
                f"{home if key in own else origin}.{key}": values[key]
                for key in values
                if key in allowed
            }
        if count(keys) > MAX_CANDIDATES:
            raise RoughdxError(f"{PARAMS}: {home}: {too_many(count(keys))}")
        return cls(home.rpartition(".")[2], keys)

    @cached_property
    def _values(self) -> dict[str, Any]:
        return plain(self.keys)

    @property
    def kind(self) -> Kind:
        return KINDS[self._values["kind"]]

    @property
    def kind_modules(self) -> list[str]:
        """The modules of its kind and, for a blend, of its members' kinds."""
        members = self.kind.members(0, False).values() if self.kind.members else ()
        return [
            module_of(name) for name in (self.kind.name, *(member["kind"] for member in members))
        ]

    @cached_property
    def scope(self) -> Scope:
        return Scope(**{key: self._values.get(key) for key in Scope.model_fields})

    def complexity(self, attributes: int) -> tuple[int, float, bool]:
        """By its kind, then by the attributes that it needs, and then by whether it is tuned."""
        needed = len(self.scope.columns or ()) or attributes
        return self.kind.complexity, needed - self.selects / 2, self.is_tuned

    @property
    def about(self) -> str:
        """What it is, in a line."""
        more = {
            " Rough sets first pick its attributes.": self.selects,
            " It reads only some columns.": self.scope.columns and "column" not in self._values,
            " It tunes its own settings.": self.is_tuned,
        }
        return self.kind.about + "".join(words for words, holds in more.items() if holds)

    @property
    def is_tuned(self) -> bool:
        return bool(varied(self.keys))

    @property
    def selects(self) -> bool:
        """Whether any of its candidates reads a reduct."""
        return self._values["inputs"] != "all"

    def candidates(self, rows: int = 0) -> dict[str, Candidate]:
        """What it chooses among or blends, by a label. Most models have one candidate.

        >>> list(Model.of("models.m", {"kind": "svm", "c": [1, 10]}, {}).candidates())
        ['c = 1.0', 'c = 10.0']
        """
        if not self.kind.members:
            return _candidates(self._values)
        return {label: one for label, one, _ in self._members(rows)}

    def starting_weights(self, rows: int) -> tuple[float, ...]:
        """For a blend, the weight of each candidate before any data is seen."""
        return tuple(weight for _, _, weight in self._members(rows))

    def _members(self, rows: int) -> Iterator[tuple[str, Candidate, float]]:
        calibrated = self._values.get("trainer") == "calibrated"
        for name, own in self.kind.members(rows, calibrated).items() if self.kind.members else ():
            found = _candidates(self._values | own)
            for label, one in found.items():
                yield ", ".join(filter(None, (title(name), label))), one, own["weight"] / len(found)

    def untuned(self) -> "Model":
        """With the first of each setting's candidates."""
        return replace(self, keys=first(self.keys))

    def with_columns(self, columns: list[str]) -> "Model":
        """For an experiment that has only these columns. A range needs both its ends."""

        def kept(ranges: Any) -> Any:
            if isinstance(ranges, list):
                return list(map(kept, ranges))
            return {low: high for low, high in ranges.items() if low in columns and high in columns}

        keys = self.keys.items()
        return replace(self, keys={k: kept(v) if k.endswith(".ranges") else v for k, v in keys})

    def ranges(self, cases: Any) -> tuple[tuple[int, ...], ...]:
        """The pairs of columns that any of its candidates reads as the two ends of a range."""
        named = self._values.get("ranges", [])
        each = named if isinstance(named, list) else [named]
        return tuple(pair for one in each for pair in cases.ranges(one))

    def limits(self, shape: Shape) -> list[Limit]:
        if columns := self.scope.columns:  # Where they have many levels, the fit checks the width.
            shape = replace(shape, inputs=min(shape.inputs, len(columns)))
        return [
            limit for one in self.candidates(shape.rows).values() for limit in limits_of(one, shape)
        ]

    def seconds(self, shape: Shape) -> float:
        """For one fit of each candidate."""
        return sum(
            0.003
            + 1e-7 * shape.rows * shape.inputs
            + one.kind.seconds(one, shape)
            + (reduct_seconds(one[Reduct], shape) if one.selects else 0)
            for one in self.candidates(shape.rows).values()
        )

    def megabytes(self, shape: Shape) -> float:
        return max(one.kind.megabytes(one, shape) for one in self.candidates(shape.rows).values())


def limits_of(one: Candidate, shape: Shape) -> list[Limit]:
    # The size of a reduct is not known yet, so there the fit itself checks the width.
    shape = replace(shape, inputs=0) if one.selects else shape
    megabytes = round(one.kind.saved_bytes(one, shape) / 1e6)
    instead = "Use fewer or smaller trees, or another kind of model."
    saved = Limit("a saved ONNX model", "megabytes", megabytes, MOST_SAVED_MEGABYTES, instead)
    return [*one.kind.limits(one, shape), saved]


def reduct_seconds(reduct: Reduct, shape: Shape) -> float:
    tried = reduct.search_population * reduct.search_generations
    return 1e-9 * shape.rows * shape.attributes * (tried if reduct.search != "greedy" else 200)


def _candidates(values: dict[str, Any]) -> dict[str, Candidate]:
    kind = KINDS[values["kind"]]
    own = {
        key: values[key] for key in ("inputs", *kind.keys, *Reduct.model_fields) if key in values
    }
    found = {}
    for one in combinations(own):
        selects = one["inputs"] == "reduct"
        unused = set() if selects else Reduct.model_fields.keys() - kind.keys
        unused = {*unused, *DESCENT * (one.get("trainer") == "calibrated")}
        label = ", ".join(f"{key} = {one[key]}" for key in varied(own) if key not in unused)
        sections = (
            section(**{key: one[key] for key in section.model_fields if key in one})
            for section in dict.fromkeys(kind.sections + (Reduct,) * selects)
        )
        found[label] = Candidate(kind, selects, tuple(sections))
    return found
