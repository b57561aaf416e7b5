"""What a calculator asks for: each field's words, its choices, and the checks on its value."""

import re
from dataclasses import dataclass, replace
from typing import Any

from roughdx.provenance.facts import Row
from roughdx.report.view import View

UNKNOWN = "Unknown or not listed"
# A value is far out once it passes the usual range by this share of that range's width.
FAR_SHARE = 0.25
# The least number above 0 that a spreadsheet is sure to hold.
_LEAST_POSITIVE = 1e-300
_FINDING = {0.0: "0 (no)", 1.0: "1 (yes)"}
_SEX = re.compile(r"(?i)(?<![a-z])(sex[eo]?|sesso|gender|geschlecht|geslacht)(?![a-z])")


@dataclass(frozen=True)
class Choice:
    """A level or a number that can be picked, and the words that stand for it."""

    value: float | str
    text: str


@dataclass(frozen=True)
class Input:
    """One attribute that the calculator asks for, by its column's `name`.

    It is typed as a number unless it has `choices`. `fill` replaces a missing value, and `codes`
    are numbers that mean a missing value. If the study's column was ticked or left blank, `blank`
    is the level of a blank. A number outside `usual` is pointed out, one outside `plausible` must
    be confirmed, and one outside `possible` gets no call. `limits` is `possible` in words.
    """

    name: str
    label: str
    heading: str
    unit: str
    fill: float | str
    fill_text: str
    reliance: float
    choices: tuple[Choice, ...] = ()
    blank: str | None = None
    codes: tuple[float, ...] = ()
    usual: tuple[float, float] | None = None
    plausible: tuple[float, float] | None = None
    possible: tuple[float | None, float | None] = (None, None)
    hint: str = ""
    limits: str = ""


def inputs_of(view: View, model: str) -> list[Input]:
    return [_input(view, row) for row in view.rows("formula_inputs", model=model)]


def raw_value(view: View, row: Row, number: str) -> Any:
    """The row's level as the table spells it or, if it has none, its cell `number`."""
    if "code" not in row:
        return row.get(number)
    return view.page.levels.get(row.get("attribute"), {}).get(row.get("code"), row.get("level"))


def plausible_range(low: float, high: float) -> tuple[float, float]:
    """Widen the usual range. Half of a positive lower end is far out too, as in another unit.

    >>> plausible_range(30, 80), plausible_range(50, 450), plausible_range(-2, 2)
    ((17.5, 92.5), (25.0, 550.0), (-3.0, 3.0))
    """
    margin = FAR_SHARE * (high - low)
    return max(low - margin, low / 2) if low >= 0 else low - margin, high + margin


def _input(view: View, row: Row) -> Input:
    name, words, fill = row["attribute"].value, view.words, raw_value(view, row, "fill")
    unit, choices = _after_number(words.unit(name) or row.get("unit") or ""), _choices(view, row)
    fill_text = next((choice.text for choice in choices if choice.value == fill), None)
    entry = Input(
        name=name,
        label=words.label(name),
        heading=words.heading(name),
        unit=unit,
        fill=fill,
        fill_text=fill_text or (fill if "code" in row else _amount(float(f"{fill:.4g}"), unit)),
        reliance=row["reliance"].value,
        choices=choices,
        blank=row.get("blank"),
        codes=tuple(float(code) for code in (row.get("codes") or "").split()),
    )
    if choices:
        return entry
    possible = words.limits(name)
    logs = view.rows("equation", model=row["model"].value, attribute=name, test="log")
    # Of the logarithms that are fitted here, only a stated one has a floor alone.
    if "floor" in row and "ceiling" not in row and any(not log.get("shift") for log in logs):
        possible = max(possible[0] or 0, _LEAST_POSITIVE), possible[1]
    entry = replace(entry, possible=possible, limits=_limits(*possible, unit))
    if "low" not in row:
        return replace(entry, hint=f"In {unit}." if unit else "")
    # Rounding outwards may have taken the usual range past what is possible.
    low = max(end for end in (row["low"].value, possible[0]) if end is not None)
    high = min(end for end in (row["high"].value, possible[1]) if end is not None)
    hint = f"In the study, nearly all had {_amount(low)} to {_amount(high, unit)}."
    return replace(entry, usual=(low, high), plausible=plausible_range(low, high), hint=hint)


def _choices(view: View, row: Row) -> tuple[Choice, ...]:
    name = row["attribute"].value
    if "pair" in row:
        pair = [float(number) for number in row["pair"].value.split()]
        is_finding = pair == list(_FINDING) and not _SEX.search(f"{name} {view.words.label(name)}")
        return tuple(
            Choice(number, _FINDING[number] if is_finding else _amount(number)) for number in pair
        )
    # Only the levels that enough patients have: the model reads any other as missing.
    levels = list(view.page.levels.get(name, {}).values())
    if view.row("formulas", model=row["model"].value, origin="published"):  # It lists its own.
        terms = view.rows("equation", model=row["model"].value, attribute=name, test="is")
        levels = list(dict.fromkeys([*levels, *(raw_value(view, term, "cut") for term in terms)]))
    texts = [view.words.level(name, level) for level in levels]
    folded = [text.lower() for text in texts]
    return tuple(
        Choice(
            level, text if folded.count(text.lower()) == 1 or text == level else f"{text} ({level})"
        )
        for level, text in zip(levels, texts, strict=True)
    )


def _after_number(unit: str) -> str:
    """Keep a unit that starts with a power of ten from running into the number before it.

    >>> _after_number("10^9/L"), _after_number("1/min")
    ('× 10^9/L', '1/min')
    """
    return f"× {unit}" if unit.startswith("10") else unit


def _amount(number: float, unit: str = "") -> str:
    return f"{number:.12g} {unit}".strip()


def _limits(low: float | None, high: float | None, unit: str) -> str:
    if low == _LEAST_POSITIVE:
        return "above 0" if high is None else f"above 0 and at most {_amount(high, unit)}"
    if low is None:
        return "" if high is None else f"at most {_amount(high, unit)}"
    if high is None:
        return f"at least {_amount(low, unit)}"
    return f"from {_amount(low)} to {_amount(high, unit)}"
