"""A term of a formula, in Python and as a spreadsheet computes it. The page's is in terms.js.

`roughdx.models.formula.Term` defines each kind. Nothing here knows what the terms' sum means.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, nextafter
from typing import Any

from roughdx.models.formula import Term
from roughdx.provenance.facts import Row
from roughdx.report.calculator.inputs import raw_value
from roughdx.report.view import View

_KNOTS = ("first_knot", "penultimate_knot", "last_knot")
_CONDITIONS = {
    "≥": "({0}>={1})",
    "<": "({0}<{1})",
    "is": "EXACT({0},{1})",
    "is not": "(1-EXACT({0},{1}))",
}
# A curve is searched for its extremes at this many values between each two knots.
_SEARCHED = 40


@dataclass(frozen=True)
class Part:
    """One term, of the column `name`. `weights` are its points, or its coefficient in each sum.

    `knots` are a cubic term's first and last two. A number beyond the `limits` counts as the limit.
    """

    name: str
    test: Any
    against: Any
    weights: list[float]
    knots: list[float] = field(default_factory=list)
    shift: float | None = None
    limits: tuple[float | None, float | None] = (None, None)

    def adds(self, value: Any, missing: bool = False, label: int = 0) -> float:
        """What the term adds to a sum. If the entry is `missing`, `value` is its fill."""
        if self.test == "missing":
            return self.weights[label] * missing
        for limit, nearer in zip(self.limits, (max, min), strict=True):
            value = value if limit is None else nearer(value, limit)
        term = Term(0, self.test, self.against, self.weights, knots=self.knots, shift=self.shift)
        return self.weights[label] * float(term.of(value, missing))  # type: ignore[arg-type]

    def in_cells(self, value: str, known: str, against: str) -> str:
        """The term without its weight, as a spreadsheet formula of the cells that are named.

        >>> Part("crp", "log", None, [2], shift=1.0, limits=(0.0, None)).in_cells("F9", "F2", "C7")
        'LN(MAX(F9,0.0)+1.0)'
        """
        if self.test == "missing":
            return f"({known}=0)"
        if self.test in _CONDITIONS:
            return _CONDITIONS[self.test].format(value, against)
        for limit, nearer in zip(self.limits, ("MAX", "MIN"), strict=True):
            value = value if limit is None else f"{nearer}({value},{limit!r})"
        if self.test != "cubic":
            return self._on_scale(value)
        numbers: list[str | float] = [value, against, *self.knots]
        x, knot, first, penultimate, last = map(self._on_scale, numbers)
        leading, second, third = (f"MAX({x}-{start},0)^3" for start in (knot, penultimate, last))
        tails = f"{third}*({penultimate}-{knot})-{second}*({last}-{knot})"
        return f"({leading}+({tails})/({last}-{penultimate}))/({last}-{first})^2"

    def _on_scale(self, number: str | float) -> str:
        return str(number) if self.shift is None else f"LN({number}+{self.shift!r})"


def parts_of(view: View, model: str) -> list[Part]:
    limits = {
        row["attribute"].value: (row.get("floor"), row.get("ceiling"))
        for row in view.rows("formula_inputs", model=model)
    }
    parts: dict[tuple[Any, ...], Part] = {}
    for row in view.rows("card", model=model) + view.rows("equation", model=model):
        name, shift = row["attribute"].value, row.get("shift")
        term = name, row["test"].value, raw_value(view, row, "cut")
        part = parts.setdefault((*term, shift), Part(*term, [], _knots(row), shift, limits[name]))
        part.weights.append(row.get("points") or row["coefficient"].value)
    return list(parts.values())


def _knots(row: Row) -> list[float]:
    return [row[knot].value for knot in _KNOTS if knot in row]


def extreme_candidates(parts: list[Part], usual: tuple[float, ...]) -> list[float]:
    """Values among which one number's terms add their least and their most in the usual range."""
    cuts = [part.against for part in parts if part.test in _CONDITIONS]
    values = [*usual, *cuts, *(nextafter(cut, -inf) for cut in cuts)]
    if usual and any(part.test in ("log", "cubic") for part in parts):
        bends = {bend for part in parts for bend in (part.against, *part.knots, *part.limits)}
        inside = [bend for bend in bends if bend is not None and usual[0] < bend < usual[1]]
        for start, end in pairwise(sorted([*usual, *inside])):
            values += [start + (end - start) * step / _SEARCHED for step in range(_SEARCHED)]
    return values
