"""From a stated equation to a `Formula` over a table's columns."""

from collections.abc import Iterator
from dataclasses import replace
from math import isclose, isnan, log1p, nan
from typing import Any

from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError, choices
from roughdx.models.formula import Formula, Term
from roughdx.models.published.settings import ColumnTerms, Equation
from roughdx.settings import refuse, reported

CAVEAT = "its coefficients are as published, and were not estimated in this study"
_OF_CATEGORIES = {"levels", "missing", "fill"}
_BY_NUMBER = ("cubic", "at_least", "below")


def stated_formula(equation: Equation, cases: Cases, home: str = "equation") -> Formula:
    """Its `fill` is NaN where none is stated. Whatever does not suit the table is refused."""
    if len(cases.classes) != 2:
        raise RoughdxError(f"{home}: the kind equation needs an outcome with two classes.")
    sums, width = equation.sums, len(cases.features)
    terms: dict[str, Term] = {}
    fill: list[float] = [nan] * width
    limits: list[list[float | None]] = [[None, None] for _ in range(width)]
    for place, stated in enumerate(sums):
        setting = "competing.coefficients" if place else "coefficients"
        columns = cases.columns(stated.coefficients, f"{home}: {setting}")
        for column, (name, entry) in zip(columns, stated.coefficients.items(), strict=True):
            levels = cases.levels[column]
            with reported(setting, name, source=f"{home}: "):
                parts = _parsed(entry, levels)
                found = list(_terms(parts, column, levels))
                if parts.fill is not None:
                    if not isnan(fill[column]) and fill[column] != _fill(parts, levels):
                        raise refuse("fill", "must be the same in both sums.")
                    fill[column] = _fill(parts, levels)
                if parts.limits != [None, None]:
                    if limits[column] not in ([None, None], parts.limits):
                        raise refuse("floor", "the limits must be the same in both sums.")
                    limits[column] = parts.limits
            for term in found:
                blank = replace(term, weights=[0.0] * len(sums))
                terms.setdefault(repr(blank), blank).weights[place] += term.weights[0]
    times, baseline = _baseline(equation, cases, home)
    return Formula(
        sorted(terms.values(), key=lambda term: term.column),
        fill,
        [stated.intercept or 0.0 for stated in sums],
        caveat=CAVEAT,
        limits=limits,
        times=times,
        baseline=baseline,
        is_published=True,
    )


def _parsed(entry: float | dict[str, Any], levels: list[str] | None) -> ColumnTerms:
    """Read a column's entry, which may be short for its `value` or its `levels`."""
    if not isinstance(entry, dict):
        entry = {"value": entry}
    elif levels and not isinstance(entry.get("levels"), dict):
        entry = {"levels": entry}
    if levels and (others := sorted(entry.keys() - _OF_CATEGORIES)):
        raise refuse(others[0], "this column is a category. Write `{level: coefficient}` for it.")
    if not levels and ("levels" in entry or not entry.keys() & ColumnTerms.model_fields.keys()):
        raise refuse(
            next(iter(entry), "value"),
            "this column is read as a number, which has no levels. Give it one coefficient, or "
            "terms such as `value` and `at_least`, or list it under the data's `categorical`.",
        )
    by_number = {
        key: {_number(cut, key): weight for cut, weight in entry[key].items()}
        for key in _BY_NUMBER
        if isinstance(entry.get(key), dict)
    }
    return ColumnTerms.model_validate(entry | by_number)


def _number(text: Any, key: str) -> float:
    try:
        return float(text)
    except (TypeError, ValueError):
        raise refuse(key, f"{text!r} should be a number.") from None


def _code(level: Any, levels: list[str], key: str) -> float:
    """The level's place. YAML respells some names, such as `true` and `2.0`."""
    typed = f"{level:.12g}" if isinstance(level, float) else str(level)
    alike = [name for name in levels if name.casefold() == typed.casefold()]
    if typed not in levels and len(alike) != 1:
        raise refuse(key, f"the column has no level {typed!r}. {choices(typed, levels)}")
    return float(levels.index(typed if typed in levels else alike[0]))


def _fill(parts: ColumnTerms, levels: list[str] | None) -> float:
    return _code(parts.fill, levels, "fill") if levels else _number(parts.fill, "fill")


def _terms(parts: ColumnTerms, column: int, levels: list[str] | None) -> Iterator[Term]:
    if parts.value is not None:
        yield Term(column, "value", None, [parts.value])
    if parts.log is not None:
        yield Term(column, "log", None, [parts.log], shift=parts.log_shift)
    for knot, weight in sorted(parts.cubic.items()):
        yield Term(column, "cubic", knot, [weight], knots=parts.knots, shift=parts.log_shift)
    for cut, weight in sorted(parts.at_least.items()):
        yield Term(column, "≥", cut, [weight])
    for cut, weight in sorted(parts.below.items()):
        yield Term(column, "<", cut, [weight])
    for level, weight in sorted(parts.levels.items()):
        yield Term(column, "is", _code(level, levels or [], "levels"), [weight])
    if parts.missing is not None:
        yield Term(column, "missing", None, [parts.missing])


def _baseline(equation: Equation, cases: Cases, home: str) -> tuple[list[float], list[list[float]]]:
    if not (equation.baseline_risk or equation.baseline_hazards):
        return [], []
    if cases.follow_up is None:
        raise RoughdxError(
            f"{home}: a baseline needs follow-up times. Give the study's `data` a `time` and a "
            "`horizon`, or give the equation only an intercept."
        )
    horizon = cases.follow_up.horizon
    if equation.baseline_risk:
        return [horizon], [[-log1p(-equation.baseline_risk)]]
    times, hazards = map(list, zip(*equation.steps, strict=True))
    if not isclose(times[-1], horizon, rel_tol=1e-5):
        raise RoughdxError(f"{home}: baseline_hazards: must end at the horizon, {horizon:g}.")
    return times, hazards
