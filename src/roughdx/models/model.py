"""A model of params.yaml: a kind, and a value or several candidates for each of its settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, Literal

from pydantic import Field

from roughdx.data.tables.spec import Text
from roughdx.errors import RoughdxError, choices
from roughdx.models.candidates import (
    MAX_CANDIDATES,
    as_written,
    count,
    distinct,
    too_many,
    typed_candidates,
    varied,
)
from roughdx.models.catalog import KINDS, NAMES, module_of, title
from roughdx.models.kind import Candidate, Kind
from roughdx.models.sections import DESCENT, GA, SHARED, Network, Reduct, with_trainer
from roughdx.models.shape import Limit, Shape
from roughdx.models.splines.settings import MOST_SLOPES
from roughdx.settings import PARAMS, Keys, Section, refuse, reported

# Protobuf, in which ONNX is written, stops at 2 GB.
MOST_SAVED_MEGABYTES = 2_000
# The candidates for each section of a model's settings. Most sections have only one.
Grid = dict[type[Section], tuple[Section, ...]]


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
    """A named model, with typed candidates for each section of its settings.

    `homes` has each setting that the model uses, with the dotted key of the mapping that sets it:
    the model's, or that of a shared section such as `network`. `suited_to` sets `blends_survival`.
    """

    name: str
    heads: tuple[Head, ...]
    scope: Scope
    grid: Grid
    homes: dict[str, str]
    blends_survival: bool = False

    @classmethod
    def of(cls, home: str, stated: dict[str, Any], shared: dict[str, dict[str, Any]]) -> "Model":
        """Check the mapping at the dotted key `home`, and complete it from the shared sections."""
        if isinstance(stated.get("kind"), list):
            reason = "takes no candidates. Give each kind a model, or use the kind auto."
            raise RoughdxError(f"{PARAMS}: {home}.kind: {reason}")
        with reported(home):
            heads = typed_candidates(Head, _part_for(Head, stated))
            kind = KINDS[heads[0].kind]
            sections, allowed = kind.sections, [*Head.model_fields, *Scope.model_fields, *kind.keys]
            if any(head.inputs == "reduct" for head in heads):
                sections, allowed = (*sections, Reduct), distinct([*allowed, *Reduct.model_fields])
            for key in stated:
                if key not in allowed:
                    raise refuse(
                        str(key), f"no such setting for this model. {choices(key, allowed)}"
                    )
            stated = kind.complete(stated)
            scope = Scope(**_part_for(Scope, stated))
            if scope.columns and len(set(scope.columns)) < len(scope.columns):
                raise refuse("columns", "list each column once.")
            if Network in sections:
                inherited = shared.get("network", {}).get("trainer", "calibrated")
                stated = with_trainer(stated, inherited)
                if stated.get("trainer", inherited) == "calibrated":
                    allowed = [key for key in allowed if key not in DESCENT]
            homes = dict.fromkeys(Head.model_fields, home)
            homes |= {key: home for key, value in scope if value is not None}
            grid: Grid = {}
            for section in sections:
                origin = next((key for key in SHARED if SHARED[key] is section), home)
                given = _part_for(section, shared.get(origin, {}) | stated)
                used = [key for key in section.model_fields if key in allowed]
                grid[section] = typed_candidates(
                    section, {key: given[key] for key in given if key in used}
                )
                homes |= {key: home if key in stated else origin for key in used}
        model = cls(home.rpartition(".")[2], heads, scope, grid, homes)
        if count(model.keys) > MAX_CANDIDATES:
            raise RoughdxError(f"{PARAMS}: {home}: {too_many(count(model.keys))}")
        return model

    @cached_property
    def keys(self) -> Keys:
        """Every setting that the model uses under the dotted key that sets it, for records."""
        values = dict(self.scope)
        for candidates in (self.heads, *self.grid.values()):
            values |= as_written(candidates)
        return {f"{home}.{key}": values[key] for key, home in self.homes.items()}

    @property
    def kind(self) -> Kind:
        return KINDS[self.heads[0].kind]

    @property
    def kind_modules(self) -> list[str]:
        """The modules of its kind and, for a blend, of its members' kinds."""
        members = self.kind.members(0, False, True).values() if self.kind.members else ()
        return [
            module_of(name) for name in (self.kind.name, *(member["kind"] for member in members))
        ]

    def complexity(self, attributes: int) -> tuple[int, float, bool]:
        """A key that sorts simple models first: by kind, then by the attributes needed, and then
        a plain network before one that a genetic search starts.

        Tuning and splines do not count, since they make a fitted model no harder to use.
        """
        needed = len(self.scope.columns or ()) or attributes
        has_genetic_start = {Network, GA} <= set(self.kind.sections)
        return self.kind.complexity, needed - self.selects / 2, has_genetic_start

    @property
    def about(self) -> str:
        """A one-line description of the model, for a clinician."""
        more = {
            " Measurements may have curves.": any(
                candidate.has_splines for candidate in self.candidates().values()
            ),
            " Rough sets first pick its attributes.": self.selects,
            " It reads only some columns.": self.scope.columns and "column" not in self.homes,
            " It tunes its own settings.": self.is_tuned,
        }
        return self.kind.about + "".join(words for words, holds in more.items() if holds)

    @property
    def is_tuned(self) -> bool:
        return bool(varied(self.keys))

    @property
    def selects(self) -> bool:
        """Whether any of its candidates reads a reduct."""
        return any(head.inputs == "reduct" for head in self.heads)

    def candidates(self, rows: int = 0) -> dict[str, Candidate]:
        """What it chooses among or blends, by a label. Most models have one candidate.

        >>> list(Model.of("models.m", {"kind": "svm", "c": [1, 10]}, {}).candidates())
        ['c = 1.0', 'c = 10.0']
        """
        if not self.kind.members:
            return _candidates(self.kind, self.heads, self.grid)
        return {label: candidate for label, candidate, _ in self._members(rows)}

    def starting_weights(self, rows: int) -> tuple[float, ...]:
        """For a blend, the weight of each candidate before any data is seen."""
        return tuple(weight for _, _, weight in self._members(rows))

    def _members(self, rows: int) -> Iterator[tuple[str, Candidate, float]]:
        if not self.kind.members:
            return
        calibrated = as_written(self.grid[Network])["trainer"] == "calibrated"
        for name, recipe in self.kind.members(rows, calibrated, self.blends_survival).items():
            kind = KINDS[recipe["kind"]]
            fixed: Grid = {
                section: (section(**_part_for(section, recipe)),) for section in kind.sections
            }
            candidates = _candidates(kind, self.heads, fixed | self.grid)
            for label, candidate in candidates.items():
                full_label = f"{title(name)}, {label}" if label else title(name)
                yield full_label, candidate, recipe["weight"] / len(candidates)

    def suited_to(self, cases: Any) -> "Model":
        """The same model, but a blend gains a survival model if some of the cases are censored."""
        if self.kind.members and is_censored(cases) and cases.inputs <= MOST_SLOPES:
            return replace(self, blends_survival=True)
        return self

    def untuned(self) -> "Model":
        """The same model with the first of each setting's candidates."""
        grid = {section: candidates[:1] for section, candidates in self.grid.items()}
        return replace(self, heads=self.heads[:1], grid=grid)

    def without(self, setting: str) -> "Model":
        """The same model with this setting at its default, and absent from its `keys`."""
        changed = self._changed(
            setting, lambda section: type(section).model_fields[setting].default
        )
        return replace(
            changed, homes={key: self.homes[key] for key in self.homes if key != setting}
        )

    def with_columns(self, columns: list[str]) -> "Model":
        """The same model for a table of only these columns, less others' ranges and curves."""

        def complete_ranges(section: Any) -> dict[str, str]:
            return {
                low: high for low, high in section.ranges.items() if {low, high} <= set(columns)
            }

        def remaining_curves(section: Any) -> Any:
            if isinstance(section.splines, str):
                return section.splines
            kept = {name: curve for name, curve in section.splines.items() if name in columns}
            return kept or "none"

        return self._changed("ranges", complete_ranges)._changed("splines", remaining_curves)

    def _changed(self, setting: str, value_for: Callable[[Section], Any]) -> "Model":
        grid = dict(self.grid)
        for section, candidates in self.grid.items():
            if setting in section.model_fields:
                grid[section] = tuple(
                    candidate.model_copy(update={setting: value_for(candidate)})
                    for candidate in candidates
                )
        return replace(self, grid=grid)

    def ranges(self, cases: Any) -> tuple[tuple[int, ...], ...]:
        """The pairs of columns that any of its candidates reads as the two ends of a range."""
        sections = (section for candidates in self.grid.values() for section in candidates)
        named = distinct(getattr(section, "ranges", {}) for section in sections)
        return tuple(pair for ranges in named for pair in cases.ranges(ranges))

    def limits(self, shape: Shape) -> list[Limit]:
        if columns := self.scope.columns:  # Where they have many levels, the fit checks the width.
            shape = replace(shape, inputs=min(shape.inputs, len(columns)))
        return [
            limit
            for candidate in self.candidates(shape.rows).values()
            for limit in limits_of(candidate, shape)
        ]

    def seconds(self, shape: Shape) -> float:
        """Estimate the time that fitting each candidate once takes."""
        return sum(
            0.003
            + 1e-7 * shape.rows * shape.inputs
            + candidate.kind.seconds(candidate, shape)
            + (reduct_seconds(candidate[Reduct], shape) if candidate.selects else 0)
            for candidate in self.candidates(shape.rows).values()
        )

    def megabytes(self, shape: Shape) -> float:
        return max(
            candidate.kind.megabytes(candidate, shape)
            for candidate in self.candidates(shape.rows).values()
        )


def is_censored(cases: Any) -> bool:
    """Whether any case's follow-up ends before the horizon with no event."""
    return cases.follow_up is not None and not cases.follow_up.known.all()


def limits_of(candidate: Candidate, shape: Shape) -> list[Limit]:
    # The size of a reduct is not known yet, so there the fit itself checks the width.
    shape = replace(shape, inputs=0) if candidate.selects else shape
    megabytes = round(candidate.kind.saved_bytes(candidate, shape) / 1e6)
    instead = "Use fewer or smaller trees, or another kind of model."
    saved = Limit("a saved ONNX model", "megabytes", megabytes, MOST_SAVED_MEGABYTES, instead)
    return [*candidate.kind.limits(candidate, shape), saved]


def reduct_seconds(reduct: Reduct, shape: Shape) -> float:
    tried = reduct.search_population * reduct.search_generations
    return 1e-9 * shape.rows * shape.attributes * (tried if reduct.search != "greedy" else 200)


def _part_for(section: type[Section], settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key in section.model_fields}


def _candidates(kind: Kind, heads: tuple[Head, ...], grid: Grid) -> dict[str, Candidate]:
    """Each combination of the sections' candidates, labelled by the settings that vary."""
    candidates = {}
    for head in heads:
        selects = head.inputs == "reduct"
        sections = list(kind.sections)
        if selects and Reduct not in sections:
            sections.append(Reduct)
        written: dict[str, Any] = {}
        for section in sections:
            written |= as_written(grid[section])
        keys = distinct([*kind.keys, *Reduct.model_fields]) if selects else kind.keys
        varying = [key for key in keys if key in varied(written)]
        ranked = {}
        for chosen in product(*(grid[section] for section in sections)):
            values = {key: value for section in chosen for key, value in section}
            ranked[tuple(written[key].index(values[key]) for key in varying)] = chosen, values
        # The first of tied candidates wins, so their order must not follow that of a user's keys.
        for _, (chosen, values) in sorted(ranked.items()):
            unused = DESCENT if values.get("trainer") == "calibrated" else ()
            label = [f"inputs = {head.inputs}"] if len(heads) > 1 else []
            label += [f"{key} = {values[key]}" for key in varying if key not in unused]
            candidates[", ".join(label)] = Candidate(kind, selects, chosen)
    return candidates
