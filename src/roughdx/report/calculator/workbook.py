"""The calculator as a workbook of live formulas: a column for each patient."""

import io
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from roughdx.provenance.archives import UNDATED
from roughdx.report.calculator.inputs import UNKNOWN, Input
from roughdx.report.calculator.models import RESEARCH, Calculator
from roughdx.report.calculator.workings import (
    CONSTANTS,
    LABELS,
    PATIENTS,
    Place,
    Workings,
    is_number,
    outside,
)

# The columns that the cautions span, the letters that fit on a line there, and a line's height.
_BANNER_COLUMNS, _BANNER_LETTERS, _BANNER_POINTS = 4, 150, 12
_HOW = (
    "Type each patient into a yellow column of the sheet Patients. The first model's results are "
    "above the entries, and any other's are below them. A value far outside the study's gives no "
    "risk until you type it again in the rows at the bottom. An unknown value is taken as a "
    "typical one, though a model may also count the fact that it is unknown. There is no verdict "
    "while it could move the risk across the threshold."
)
_LOOKS: dict[str, dict[str, Any]] = {
    "head": {"bold": True, "bg_color": "#E6E9EC"},
    "risk": {"bold": True, "num_format": "0.0%", "align": "right", "shrink": True},
    "verdict": {"bold": True, "align": "right"},
    "above": {"bg_color": "#FFB454"},
    "remark": {"align": "right", "shrink": True},
    "hint": {"font_size": 9, "font_color": "#55636F", "shrink": True},
    "impossible": {"bg_color": "#B3261E", "font_color": "#FFFFFF"},
    "entry": {"bg_color": "#FFF8E1", "border": 1, "border_color": "#D9DFE4", "align": "right"},
    "doubt": {"bg_color": "#FDC89A"},
    "caution": {"font_color": "#8A3500", "font_size": 9, "bold": True},
    "cautions": {"bg_color": "#FDE3C8", "font_size": 9, "text_wrap": True, "valign": "top"},
    "note": {"font_size": 9},
    "prose": {"text_wrap": True, "valign": "top"},
}
_LOOKS["patient"] = _LOOKS["head"] | {"align": "right"}
# As text, or a level such as 10-14 would become a date.
_LOOKS["level"] = _LOOKS["entry"] | {"num_format": "@"}


def calculator_workbook(title: str, models: list[Calculator]) -> bytes:
    """Return the workbook as the bytes of an .xlsx file.

    Users' text is only ever written as a string, and formulas refer to it by its cell.
    """
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"title": "Risk calculator", "created": UNDATED})
        looks = {name: book.add_format(look) for name, look in _LOOKS.items()}
        form, about, lists = map(book.add_worksheet, ("Patients", "About", "Levels"))
        inputs = list({entry.name: entry for model in models for entry in model.inputs}.values())
        # Only the first model's results are frozen above the entries, so that a screen has room.
        heights = [_height(model) for model in models]
        top = heights[0] + 2
        below = top + len(inputs) + 1
        bottom = below + sum(heights[1:])
        checked = [entry.name for entry in inputs if entry.plausible]
        confirmations = {name: row for row, name in enumerate(checked, bottom + 2)}
        places = {
            entry.name: Place(top + number, confirmations.get(entry.name), number)
            for number, entry in enumerate(inputs, 1)
        }
        form.set_column(0, 1, 40)
        form.set_column(LABELS, LABELS + PATIENTS - 1, 27)
        form.freeze_panes(top, LABELS)
        _write_banner(form, title, models, looks)
        for number, model in enumerate(models):
            workings, sheet = Workings(model, places), book.add_worksheet(f"Model{number + 1}")
            workings.write(sheet, looks["head"])
            row = below + sum(heights[1:number]) if number else 1
            _write_results(form, row, workings, sheet.name, looks)
        _write_head(form, top - 1, "Entries", "Leave empty if unknown", looks)
        if checked:
            _write_head(form, bottom, "To confirm a far value, type it again", "", looks)
        for entry in inputs:
            place = places[entry.name]
            form.write_string(place.row - 1, 0, entry.heading)
            if entry.choices:
                _list_choices(book, lists, entry, place)
            (_write_choice if entry.choices else _write_number)(form, entry, place, looks)
        about.set_column(0, 0, 110)
        lines = [title, RESEARCH, _HOW]
        for model in models:
            lines += ["", model.title, *model.cautions, *model.validation]
        for row, line in enumerate(lines):
            about.write_string(row, 0, line, looks["prose"])
    return content.getvalue()


def _write_banner(form: Any, title: str, models: list[Calculator], looks: dict[str, Any]) -> None:
    """Write the cautions above the results. One that holds for all the models is written once."""
    shared = [
        text for text in models[0].cautions if all(text in other.cautions for other in models)
    ]
    lines = [f"{title}: a research tool, not a medical device. See the sheet About."]
    for model in models:
        if particular := [text for text in model.cautions if text not in shared]:
            lines.append(f"{model.title}: {' '.join(particular)}")
    lines.insert(1, " ".join(shared))
    form.merge_range(0, 0, 0, _BANNER_COLUMNS - 1, "", looks["cautions"])
    form.write_string(0, 0, "\n".join(lines), looks["cautions"])
    form.set_row(0, _BANNER_POINTS * sum(len(line) // _BANNER_LETTERS + 1 for line in lines))


def _notes(model: Calculator) -> list[tuple[str, str]]:
    """The sentences under a model's results, each with its look."""
    record = [(model.threshold_record, "note")] if model.threshold_record else []
    return [*record, (f"Cautions: {'. '.join(model.briefs)}.", "caution")]


def _height(model: Calculator) -> int:
    """The rows that a model's results take with their heading, wherever the entries are."""
    nowhere = {entry.name: Place(1, None, 1) for entry in model.inputs}
    return 1 + len(Workings(model, nowhere).results) + len(_notes(model))


def _write_head(form: Any, row: int, title: str, hint: str, looks: dict[str, Any]) -> None:
    patients = (f"Patient {number + 1}" for number in range(PATIENTS))
    form.write_row(row, 0, [title, hint], looks["head"])
    form.write_row(row, LABELS, patients, looks["patient"])


def _write_results(
    form: Any, row: int, workings: Workings, sheet: str, looks: dict[str, Any]
) -> None:
    _write_head(form, row, "Result", "Model", looks)
    for line, result in enumerate(workings.results, row + 1):
        form.write_string(line, 0, result.label)
        form.write_string(line, 1, workings.model.title)
        for patient in range(PATIENTS):
            cell = xl_rowcol_to_cell(result.row - 1, CONSTANTS + patient)
            form.write_formula(line, LABELS + patient, f"={sheet}!{cell}", looks[result.look], "")
        if result.look == "verdict":
            _mark(form, line, f'{xl_rowcol_to_cell(line, LABELS)}="yes"', looks["above"])
    for line, (note, look) in enumerate(_notes(workings.model), row + 1 + len(workings.results)):
        form.write_string(line, 0, note, looks[look])


def _patients(row: int) -> tuple[int, int, int, int]:
    return row, LABELS, row, LABELS + PATIENTS - 1


def _mark(form: Any, row: int, condition: str, look: Any) -> None:
    rule = {"type": "formula", "criteria": f"={condition}", "format": look}
    form.conditional_format(*_patients(row), rule)


def _list_choices(book: Any, lists: Any, entry: Input, place: Place) -> None:
    """Write the words and the codes of an attribute's choices, and define a name for each row."""
    row, count = 2 * place.number - 2, len(entry.choices)
    for column, choice in enumerate(entry.choices):
        lists.write_string(row, column, choice.text)
        write = lists.write_string if isinstance(choice.value, str) else lists.write_number
        write(row + 1, column, choice.value)
    lists.write_string(row, count, UNKNOWN)
    for name, line, width in (
        (place.texts, row + 1, count),
        (place.values, row + 2, count),
        (f"Menu_{place.number}", row + 1, count + 1),
    ):
        book.define_name(name, f"=Levels!$A${line}:${xl_col_to_name(width - 1)}${line}")


def _write_choice(form: Any, entry: Input, place: Place, looks: dict[str, Any]) -> None:
    row = place.row - 1
    first = xl_rowcol_to_cell(row, LABELS)
    hint = "Empty is read as not ticked" if entry.blank else "Pick from the list"
    form.write_string(row, 1, hint, looks["hint"])
    form.write_row(row, LABELS, [None] * PATIENTS, looks["level"])
    form.data_validation(*_patients(row), {"validate": "list", "source": f"=Menu_{place.number}"})
    _mark(form, row, f'AND(TRIM({first})<>"",{place.position(first)}=0)', looks["doubt"])


def _write_number(form: Any, entry: Input, place: Place, looks: dict[str, Any]) -> None:
    row = place.row - 1
    first = xl_rowcol_to_cell(row, LABELS)
    form.write_string(row, 1, entry.hint, looks["hint"])
    form.write_row(row, LABELS, [None] * PATIENTS, looks["entry"])
    number = {"validate": "decimal", "criteria": "between", "minimum": -1e99, "maximum": 1e99}
    form.data_validation(
        *_patients(row), number | {"error_message": "Type a number, with no unit."}
    )
    for ends, look in ((entry.possible, "impossible"), (entry.usual, "doubt")):
        _mark(form, row, f"AND({is_number(entry, first)},{outside(first, ends)})", looks[look])
    if place.confirmation:
        row = place.confirmation - 1
        form.write_string(row, 0, f"Confirm {entry.heading}")
        form.write_string(
            row, 1, f"It must be {entry.limits}." if entry.limits else "", looks["hint"]
        )
        form.write_row(row, LABELS, [None] * PATIENTS, looks["entry"])
