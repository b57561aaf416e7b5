"""A model's sheet in the workbook: every step from a patient's entries to the result."""

import math
from dataclasses import dataclass
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from roughdx.report.calculator.inputs import UNKNOWN, Input
from roughdx.report.calculator.models import STRIKING_ODDS, Calculator, Swing

PATIENTS = 100
# Before the first patient: the columns of the form, and those of a model's workings.
LABELS, CONSTANTS = 2, 5
# What can be wrong with an entry. The gravest is reported.
_UNUSUAL, _UNCONFIRMED, _UNREADABLE, _IMPOSSIBLE = 1, 2, 3, 4


@dataclass(frozen=True)
class Place:
    """Where an attribute is in the form, in rows from 1, and the number of its list of choices."""

    row: int
    confirmation: int | None
    number: int

    @property
    def typed(self) -> str:
        return f"Patients!~{self.row}"

    @property
    def texts(self) -> str:
        """The defined name of the choices' words. Excel's conditional formats need a name."""
        return f"Choices_{self.number}"

    @property
    def values(self) -> str:
        return f"Codes_{self.number}"

    def position(self, typed: str) -> str:
        """A formula for the choice that the cell `typed` names by its words or its code, or 0.

        Unlike MATCH, it takes no character for a wildcard.
        """
        by_text, by_code = (
            f"SUMPRODUCT(MAX((LOWER({names})=LOWER(TRIM({typed})))*COLUMN({names})))"
            for names in (self.texts, self.values)
        )
        return f"IF({by_text}>0,{by_text},{by_code})"


@dataclass(frozen=True)
class Result:
    """A line of the form: its label, the row of the workings that it shows, and its look."""

    label: str
    row: int
    look: str


def outside(typed: str, ends: tuple[float | None, float | None] | None) -> str:
    """A formula that is true if the number in the cell `typed` lies beyond one of the ends."""
    signs = zip("<>", ends or (None, None), strict=True)
    tests = [f"{typed}{sign}{end!r}" for sign, end in signs if end is not None]
    return f"OR({','.join(tests)})" if tests else "FALSE"


def is_number(entry: Input, typed: str) -> str:
    """A formula that is true if the cell `typed` holds a number other than a code for unknown."""
    tests = [f"ISNUMBER({typed})", *(f"{typed}<>{code!r}" for code in entry.codes)]
    return f"AND({','.join(tests)})"


def _span(rows: list[int], column: str = "@") -> str:
    return f"{column}{rows[0]}:{column}{rows[-1]}"


def _log_odds_per_point(risks: list[float]) -> float:
    """The slope of a score's table, from the two totals nearest to even odds."""
    near = sorted(risks, key=lambda risk: abs(risk - 0.5))[:2]
    first, second = (math.log((risk + 1e-9) / (1 - risk + 1e-9)) for risk in near)
    return abs(first - second)


class Workings:
    """The rows of a model's sheet, and the `results` among them that the form shows.

    Each step has a block with a row for each attribute, whose label is in column A.
    """

    def __init__(self, model: Calculator, places: dict[str, Place]):
        self.model, self.places = model, places
        self.lines: list[tuple[tuple[Any, ...], str]] = []
        self.results: list[Result] = []
        self._add("", model.title, "", "", "", "")
        self.known = known = [self._known(entry) for entry in model.inputs]
        self.used = [self._used(*pair) for pair in zip(model.inputs, known, strict=True)]
        self.faults = [self._fault(*pair) for pair in zip(model.inputs, known, strict=True)]
        self.unknown = [
            self._add(f"1*(@{row}=0)", entry.label, "is unknown; its reliance:", entry.reliance)
            for entry, row in zip(model.inputs, known, strict=True)
        ]
        self.terms: list[list[int]] = []
        self.sums = [self._sum(label) for label in range(len(model.starts))]
        self.steps = [
            self._add("", "Baseline hazards after step", step, *hazards)
            for step, hazards in enumerate([(0, 0), *model.baseline] if model.baseline else ())
        ]
        self.table = [
            self._add("", "Risk at a total of", total, "", risk)
            for total, risk in enumerate(model.risks)
        ]
        self.refusal = self._refusal()
        if model.swings:
            self._two_classes()
        else:
            self._many_classes()
        unusual = self._worst()
        self._result("Unusual value", f'IF(MAX({_span(self.faults)})>0,{unusual},"")')

    def write(self, sheet: Any, head: Any) -> None:
        sheet.set_column(0, 1, 26)
        for row, (constants, formula) in enumerate(self.lines):
            for column, constant in enumerate(constants):
                write = sheet.write_string if isinstance(constant, str) else sheet.write
                write(row, column, constant, None if row else head)
            for patient in range(PATIENTS) if formula else ():
                here, there = (xl_col_to_name(patient + offset) for offset in (CONSTANTS, LABELS))
                cell_formula = formula.replace("@", here).replace("~", there)
                sheet.write_formula(row, CONSTANTS + patient, f"={cell_formula}", None, "")
        sheet.protect()

    def _add(self, formula: str, *constants: Any) -> int:
        """Add a row, and return its number.

        In `formula`, @ stands for the patient's column on this sheet, ~ for that in the form, and #
        for this row.
        """
        self.lines.append((constants, formula.replace("#", str(len(self.lines) + 1))))
        return len(self.lines)

    def _result(self, label: str, formula: str, look: str = "remark", *constants: Any) -> None:
        """Add a line of the form. Where there is no result, the lines of risks say why."""
        instead = f"@{self.refusal}" if look == "risk" else '""'
        row = self._add(f'IF(@{self.refusal}="",{formula},{instead})', label, "", *constants)
        self.results.append(Result(label, row, look))

    def _known(self, entry: Input) -> int:
        place = self.places[entry.name]
        if not entry.choices:
            return self._add(f"1*{is_number(entry, place.typed)}", entry.label, "is known")
        position = place.position(place.typed)
        values = [choice.value for choice in entry.choices]
        if entry.blank in values:
            position = f'IF(TRIM({place.typed})="",{values.index(entry.blank) + 1},{position})'
        return self._add(position, entry.label, "number of the choice")

    def _used(self, entry: Input, known: int) -> int:
        place = self.places[entry.name]
        value = f"INDEX({place.values},1,@{known})" if entry.choices else place.typed
        formula = f"IF(@{known}>0,{value},$C#)"
        return self._add(formula, entry.label, "value used; if unknown:", entry.fill)

    def _fault(self, entry: Input, known: int) -> int:
        place = self.places[entry.name]
        typed, check = place.typed, "0"
        if not entry.choices:
            confirmed = f"EXACT({typed},Patients!~{place.confirmation or place.row})"
            check = (
                f"IF({outside(typed, entry.possible)},{_IMPOSSIBLE},"
                f"IF(AND({outside(typed, entry.plausible)},NOT({confirmed})),{_UNCONFIRMED},"
                f"IF({outside(typed, entry.usual)},{_UNUSUAL},0)))"
            )
        unread = "0"  # As in `predict`, a level that is not listed counts as unknown.
        if not isinstance(entry.fill, str):
            blanks = ("", "unknown", UNKNOWN, *(f"{code:.12g}" for code in entry.codes))
            is_blank = ",".join(f'TRIM({typed})="{blank}"' for blank in blanks)
            unread = f"IF(OR({is_blank}),0,{_UNREADABLE})"
        return self._add(f"IF(@{known}>0,{check},{unread})", entry.label, "fault")

    def _sum(self, label: int) -> int:
        used = {
            entry.name: (entry, f"@{value}", f"@{known}")
            for entry, value, known in zip(self.model.inputs, self.used, self.known, strict=True)
        }
        rows = [self._add("$D#", "Start", "", "", self.model.starts[label])]
        for part in self.model.parts:
            entry, value, known = used[part.name]
            constants = entry.label, part.test, part.against, part.weights[label]
            rows.append(self._add(f"$D#*{part.in_cells(value, known, '$C#')}", *constants))
        self.terms.append(rows[1:])
        name = "Log hazard ratio" if self.model.baseline else "Log odds"
        return self._add(f"SUM({_span(rows)})", "Total" if self.model.risks else name)

    def _label_at(self, rows: list[int], extreme: str) -> str:
        """A formula for the label of the row whose value is the MAX or the MIN of these."""
        return f"INDEX({_span(rows, '$A')},MATCH({extreme}({_span(rows)}),{_span(rows)},0))"

    def _worst(self) -> str:
        return self._label_at(self.faults, "MAX")

    def _refusal(self) -> int:
        rows = [place.row for place in self.places.values()]
        entered = f"COUNTA(Patients!~{min(rows)}:~{max(rows)})"
        gravest = f"MAX({_span(self.faults)})"
        missing = f"SUMPRODUCT({_span(self.unknown)},{_span(self.unknown, '$C')})"
        words = '"Correct or confirm ","Correct ","No call: impossible "'
        return self._add(
            f'IF({entered}=0," ",IF({gravest}>{_UNUSUAL},CHOOSE({gravest}-{_UNUSUAL},{words})'
            f'&{self._worst()},IF({missing}>$C#+1E-9,"Too few values","")))',
            "Why there is no result",
            "most that may be unknown:",
            self.model.most_missing,
        )

    def _many_classes(self) -> None:
        sums = ["0", *(f"@{row}" for row in self.sums)]
        odds = [
            self._add(f"EXP(MAX({log_odds}-MAX({','.join(sums)}),-700))", "Odds of", outcome)
            for log_odds, outcome in zip(sums, self.model.outcomes, strict=True)
        ]
        for row, outcome in zip(odds, self.model.outcomes, strict=True):
            self._result(f"Risk of {outcome}", f"@{row}/SUM({_span(odds)})", "risk")

    def _risk(self, total: str, competing: str = "0") -> str:
        if self.table:
            return f"INDEX({_span(self.table, '$D')},{total}+1)"
        if not self.steps:
            return f"1/(1+EXP(MIN(-({total}),700)))"
        # Within each step of time, the causes share the events as their hazards do.
        ratio, other = (f"EXP(MEDIAN(-100,{log},100))" for log in (total, competing))
        steps = self.steps[:-1], self.steps[1:]
        start, end = (f"{_span(rows, '$C')}*{ratio}+{_span(rows, '$D')}*{other}" for rows in steps)
        event, rival = (f"({_span(steps[1], at)}-{_span(steps[0], at)})" for at in ("$C", "$D"))
        share = f"{event}*{ratio}/({event}*{ratio}+{rival}*{other}+1E-300)"
        return f"SUMPRODUCT((EXP(-({start}))-EXP(-({end})))*{share})"

    def _effects(self, swings: dict[str, Swing], terms: list[int]) -> list[int]:
        """Add a row for each attribute: what it adds to one sum, beyond a typical value."""
        effects = []
        for entry in self.model.inputs:
            swing = swings[entry.name]
            parts = zip(self.model.parts, terms, strict=True)
            added = "+".join(f"@{row}" for part, row in parts if part.name == entry.name)
            constants = swing.typical, swing.least - swing.unknown, swing.most - swing.unknown
            about = "effect; typical, down, up:"
            effects.append(self._add(f"ROUND({added}-$C#,9)", entry.label, about, *constants))
        return effects

    def _shifts(self, risk: int, effects: list[list[int]]) -> list[int]:
        """Add a row for each attribute: how far it moves the log odds of a Cox model's risk."""
        shifts = []
        for entry, *rows in zip(self.model.inputs, *effects, strict=True):
            sums = (f"@{total}-@{row}" for total, row in zip(self.sums, rows, strict=True))
            typical = self._add(self._risk(*sums), entry.label, "risk if it were typical")
            shifts.append((entry.label, typical))
        log_odds = "LN((@{0}+1E-300)/(MAX(1-@{0},0)+1E-16))".format
        return [
            self._add(f"ROUND({log_odds(risk)}-{log_odds(typical)},9)", label, "shift")
            for label, typical in shifts
        ]

    def _two_classes(self) -> None:
        model, total = self.model, f"@{self.sums[0]}"
        swings = model.swings, model.competing_swings
        by_sum = [self._effects(*pair) for pair in zip(swings, self.terms, strict=False)]
        risk = self._add(self._risk(*(f"@{row}" for row in self.sums)), "Risk")

        def extreme_risk(label: str, *columns: str) -> int:
            sums = (
                f"@{row}+SUMPRODUCT({_span(self.unknown)},{_span(rows, column)})"
                for row, rows, column in zip(self.sums, by_sum, columns, strict=False)
            )
            return self._add(self._risk(*sums), label)

        # The risk falls as the sum of competing events rises.
        low, high = (
            extreme_risk("Lowest risk", "$D", "$E"),
            extreme_risk("Highest risk", "$E", "$D"),
        )
        effects = self._shifts(risk, by_sum) if self.steps else by_sum[0]
        span = f'ROUND(100*@{low},1)&"% to "&ROUND(100*@{high},1)&"%"'
        self._result(f"Risk of {model.outcomes[1]}", f"@{risk}", "risk")
        if model.threshold is not None:
            verdict = f'IF(@{low}>=$C#-1E-7,"yes",IF(@{high}<$C#-1E-7,"no","No verdict yet"))'
            label = f"At or above the threshold of {model.threshold_text}"
            self._result(label, verdict, "verdict", model.threshold)
        self._result("With what is unknown, it could be", f'IF(@{high}>@{low},{span},"")')
        if model.risks:
            self._result("Total points (every line that is met counts)", total)
        per_point = _log_odds_per_point(model.risks) if model.risks else 1
        for label, extreme, sign in (
            ("Raised most by", "MAX", ">"),
            ("Lowered most by", "MIN", "<"),
        ):
            named = self._label_at(effects, extreme)
            largest = f"{extreme}({_span(effects)})"
            check = f'IF(ABS({largest})*{per_point!r}>=LN({STRIKING_ODDS}),": check it","")'
            self._result(label, f'IF({largest}{sign}0,{named}&{check},"")')
