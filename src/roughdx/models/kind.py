"""What a kind of model declares, and one choice of its settings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar

from roughdx.models.catalog import TITLES
from roughdx.models.sections import DESCENT, Network
from roughdx.models.shape import Limit, Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Kind:
    """A kind's module imports its estimator inside `build`, so that planning a run stays quick.

    Parameters
    ----------
    name : what params.yaml calls it.
    sections : its settings, shared ones first. It does not take those named in `unused`.
    build : makes the estimator. The cases give names and types only: nothing is learnt from them.
    export : adds a fitted estimator to an ONNX graph, from its inputs to each class's
        probability. A kind without one cannot be saved.
    form : "scaled" inputs are standardised, "raw" ones are not, and "gaps" also keeps missing
        cells.
    seconds, megabytes : a rough cost of one fit, for a scheduler. No result depends on them.
    saved_bytes : the most that its ONNX file is expected to take, where that can be large.
    limits : the sizes past which it is refused before any job starts.
    members : for a blend, the settings of its members by name, given the number of rows, whether
        its networks are calibrated, and whether it is to have a survival model.
    complete : turns the mapping that a user wrote into values and candidates of its settings.
    check : refuses settings that do not suit the cases, before any job starts.
    formula : writes out a fitted pipeline, given the cases and whether anything in it was chosen on
        them. Its numbers reach the report, so its `Preparer` is discreet.
    is_published : its formula is stated and not fitted, so it tells nothing of a rare value.
    keeps_rare : it reads rare values as they are, and itself fits no coefficient to them.
    about : what it is, in a line for a clinician.
    complexity : of models that score about alike, the lowest is recommended. A formula is 2, rules
        are 4, a network is 5, and what only a program can evaluate is 6 or more.
    """

    name: str
    sections: tuple[type[Section], ...]
    build: Callable[[Candidate, Cases], Any] | None = None
    export: Callable[[Any, Value], Value] | None = None
    unused: tuple[str, ...] = ()
    form: str = "scaled"
    seconds: Callable[[Candidate, Shape], float] = lambda candidate, shape: 0
    megabytes: Callable[[Candidate, Shape], float] = lambda candidate, shape: 0
    saved_bytes: Callable[[Candidate, Shape], float] = lambda candidate, shape: 0
    limits: Callable[[Candidate, Shape], Iterable[Limit]] = lambda candidate, shape: ()
    complete: Callable[[dict[str, Any]], dict[str, Any]] = lambda stated: stated
    check: Callable[[Candidate, Cases, str], object] = lambda candidate, cases, home: None
    members: Callable[[int, bool, bool], dict[str, dict[str, Any]]] | None = None
    formula: Callable[[Any, Cases, bool], Formula | None] | None = None
    is_published: bool = False
    keeps_rare: bool = False
    about: str = ""
    complexity: int = 6

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def keys(self) -> list[str]:
        fields = (key for section in self.sections for key in section.model_fields)
        return [key for key in fields if key not in self.unused]

    @property
    def is_saved(self) -> bool:
        return bool(self.export or self.members)

    @property
    def is_network(self) -> bool:
        return Network in self.sections and not self.members


@dataclass(frozen=True)
class Candidate:
    """One value for every setting of a kind: `candidate[Network].hidden`.

    If it `selects` a reduct of the attributes first, it also has the section `Reduct`.
    """

    kind: Kind
    selects: bool
    sections: tuple[Section, ...]

    def __getitem__(self, section: type[S]) -> S:
        return next(settings for settings in self.sections if isinstance(settings, section))

    @property
    def arguments(self) -> dict[str, Any]:
        """The settings that its estimator takes."""
        values = {key: value for section in self.sections for key, value in section}
        return {
            key: values[key]
            for key in self.kind.keys
            if not (self.is_calibrated and key in DESCENT)
        }

    @property
    def is_calibrated(self) -> bool:
        return self.kind.is_network and self[Network].trainer == "calibrated"

    @property
    def has_splines(self) -> bool:
        return any(getattr(section, "splines", "none") != "none" for section in self.sections)

    @property
    def form(self) -> str:
        """How its inputs are prepared. The calibrated trainer scales them and fills gaps itself."""
        if self.has_splines:
            return "table"
        return "codes" if self.is_calibrated else self.kind.form

    def changed(self, section: type[Section], **values: Any) -> Candidate:
        copies = (
            settings.model_copy(update=values) if isinstance(settings, section) else settings
            for settings in self.sections
        )
        return replace(self, sections=tuple(copies))


def estimator(name: str) -> Callable[[Candidate, Cases], Any]:
    """A `build` for the class of this dotted name, whose parameters are named like the settings."""
    return lambda candidate, cases: resolve_name(name)(**candidate.arguments)
