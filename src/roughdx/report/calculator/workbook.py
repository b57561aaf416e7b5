"""The calculator as a workbook of live formulas: a column for each patient."""

import io
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from roughdx.provenance.archives import UNDATED
from roughdx.report.calculator.models import RESEARCH, Calculator, Input

PATIENTS = 100
# Before the first patient: the columns of the form, and those of a model's workings.
_LABELS, _CONSTANTS = 2, 4
# The columns that the cautions span, the letters that fit on a line there, and a line's height.
_BANNER_COLUMNS, _BANNER_LETTERS, _BANNER_POINTS = 7, 150, 12
_TESTS = {"value": "{0}", "≥": "({0}>={1})", "<": "({0}<{1})", "is": "EXACT({0},{1})"}
_TESTS["is not"] = "(1-EXACT({0},{1}))"
_LOOKS: dict[str, dict[str, Any]] = {
    "head": {"bold": True, "bg_color": "#E6E9EC"},
    "risk": {"bold": True, "num_format": "0.0%", "align": "right"},
    "right": {"align": "right"},
    "entry": {"bg_color": "#FFF8E1", "border": 1, "border_color": "#D9DFE4", "align": "right"},
    "doubt": {"bg_color": "#FDC89A"},
    "caution": {"font_color": "#8A3500", "font_size": 9, "bold": True},
    "cautions": {"bg_color": "#FDE3C8", "font_size": 9, "text_wrap": True, "valign": "top"},
    "prose": {"text_wrap": True, "valign": "top"},
}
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
        top = sum(len(_results(model)) + 1 for model in models) + 3
        rows = {entry.name: top + place for place, entry in enumerate(inputs)}
        options = _write_form(form, lists, inputs, top, looks)
        _write_banner(form, title, models, looks)
        form.write_row(
            1, 0, ["Result", "", *(f"Patient {n + 1}" for n in range(PATIENTS))], looks["head"]
        )
        row = 2
        for place, model in enumerate(models, 1):
            workings = book.add_worksheet(f"Model{place}")
            start = _write_workings(workings, model, rows, options, looks)
            for label, offset, look in _results(model):
                form.write_string(row, 0, label)
                form.write_string(row, 1, model.title)
                for patient in range(PATIENTS):
                    cell = (
                        f"=Model{place}!{xl_rowcol_to_cell(start + offset, _CONSTANTS + patient)}"
                    )
                    form.write_formula(row, _LABELS + patient, cell, looks[look], "")
                row += 1
            form.write_string(row, 0, f"Cautions: {'. '.join(model.briefs)}.", looks["caution"])
            row += 1
        about.set_column(0, 0, 110)
        lines = [title, RESEARCH, "Type each patient into a yellow column of the sheet Patients."]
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


def _results(model: Calculator) -> list[tuple[str, int, str]]:
    """Each result's label, its row among the workings' results, and its look."""
    first = 1 if len(model.classes) == 2 else 0
    results = [(f"Risk of {name}", label, "risk") for label, name in enumerate(model.classes)][
        first:
    ]
    if model.risks:
        results.append(("Total points", len(model.classes), "right"))
    if model.threshold:
        label = f"At or above the threshold of {model.threshold_text}"
        results.append((label, len(model.classes) + 1, "right"))
    return results


def _write_form(
    form: Any, lists: Any, inputs: list[Input], top: int, looks: dict[str, Any]
) -> dict[str, str]:
    """Write the rows that patients are typed into. Return the range of each category's levels."""
    form.set_column(0, 1, 33)
    form.set_column(_LABELS, _LABELS + PATIENTS - 1, 15)
    form.freeze_panes(top, _LABELS)
    form.write_row(
        top - 1, 0, ["Attribute", "Leave empty if unknown", *[""] * PATIENTS], looks["head"]
    )
    options = {}
    for place, entry in enumerate(inputs):
        row = top + place
        cells, first = (row, _LABELS, row, _LABELS + PATIENTS - 1), xl_rowcol_to_cell(row, _LABELS)
        form.write_string(row, 0, entry.name)
        form.write_row(row, _LABELS, [None] * PATIENTS, looks["level" if entry.levels else "entry"])
        if entry.levels:
            for column, level in enumerate(entry.levels):
                lists.write_string(place, column, level)
            last = xl_col_to_name(len(entry.levels) - 1)
            options[entry.name] = f"Levels!$A${place + 1}:${last}${place + 1}"
            hint = f"Empty is read as {entry.blank}" if entry.blank else None
            form.write_string(row, 1, hint or "From the list; another counts as unknown")
            form.data_validation(*cells, {"validate": "list", "source": f"={options[entry.name]}"})
            doubted = f'AND(TRIM({first})<>"",{_level_position(first, options[entry.name])}=0)'
        else:
            number = {
                "validate": "decimal",
                "criteria": "between",
                "minimum": -1e99,
                "maximum": 1e99,
            }
            form.data_validation(*cells, number | {"error_message": "Type a number, with no unit."})
            if entry.low is None:
                form.write_string(row, 1, f"In {entry.unit}" if entry.unit else "")
                continue
            form.write_string(
                row, 1, f"Usually {entry.low:g} to {entry.high:g} {entry.unit or ''}".strip()
            )
            doubted = f"AND(ISNUMBER({first}),OR({first}<{entry.low!r},{first}>{entry.high!r}))"
        form.conditional_format(
            *cells, {"type": "formula", "criteria": f"={doubted}", "format": looks["doubt"]}
        )
    return options


def _level_position(typed: str, levels: str) -> str:
    """Return a formula for the position of the cell `typed` in the range `levels`, or 0.

    Unlike MATCH, it takes no character for a wildcard.
    """
    return f"SUMPRODUCT(MAX((LOWER({levels})=LOWER(TRIM({typed})))*COLUMN({levels})))"


def _known(entry: Input, typed: str, options: dict[str, str]) -> str:
    """Return a formula that is true if the cell `typed` holds a known value of the attribute."""
    if entry.levels:
        listed = f"{_level_position(typed, options[entry.name])}>0"
        return f'OR({listed},TRIM({typed})="")' if entry.blank else listed
    return (
        f"AND({','.join([f'ISNUMBER({typed})', *(f'{typed}<>{code!r}' for code in entry.codes)])})"
    )


def _write_workings(
    sheet: Any,
    model: Calculator,
    rows: dict[str, int],
    options: dict[str, str],
    looks: dict[str, Any],
) -> int:
    """Lay out every step for each patient, and return the row at which the results start."""
    lines: list[tuple[list[Any], str]] = []

    def add(formula: str, *constants: Any) -> int:
        """Add a row of workings, and return its number.

        In `formula`, @ stands for the patient's column on this sheet, ~ for that in the form, and #
        for this row.
        """
        lines.append((list(constants), formula.replace("#", str(len(lines) + 1))))
        return len(lines)

    add("", model.title, "", "", "")
    used, gaps, sums = {}, [], []
    for entry in model.inputs:
        typed = f"Patients!~{rows[entry.name] + 1}"
        known = _known(entry, typed, options)
        # Reliances add up to one, so a sum of two or more means text in place of a number.
        text = "" if entry.levels else f'+(1-ISNUMBER({typed}))*(TRIM({typed})<>"")*2'
        gaps.append(
            add(f"IF({known},0,$C#{text})", entry.name, "reliance, if unknown", entry.reliance)
        )
    for entry in model.inputs:
        typed = f"Patients!~{rows[entry.name] + 1}"
        value = f"IF({_known(entry, typed, options)},{typed},$C#)"
        if entry.levels:
            place = _level_position(typed, options[entry.name])
            value = f"IF({place}>0,INDEX({options[entry.name]},1,{place}),$C#)"
        if entry.blank:
            value = f'IF(TRIM({typed})="",$D#,{value})'
        used[entry.name] = add(
            value, entry.name, "value used; if unknown:", entry.fill, entry.blank
        )
    for label, start in enumerate(model.starts):
        first = add("$D#", "Start", "", "", start)
        for part in model.parts:
            test = _TESTS[part.test].format(f"@{used[part.name]}", "$C#")
            last = add(f"$D#*{test}", part.name, part.test, part.against, part.weights[label])
        sums.append(add(f"SUM(@{first}:@{last})", "Total" if model.risks else "Log odds"))
    table = [
        add("", "Risk at a total of", total, "", risk) for total, risk in enumerate(model.risks)
    ]
    entered = f"COUNTA(Patients!~{min(rows.values()) + 1}:~{max(rows.values()) + 1})"
    missing = f"SUM(@{gaps[0]}:@{gaps[-1]})"
    fault = add(
        f'IF({entered}=0," ",IF({missing}>=2,"Not a number",'
        f'IF({missing}>$C#+1E-9,"Too few values","")))',
        "Fault",
        "most that may be unknown:",
        model.most_missing,
    )
    if table:
        risk = f"INDEX($D{table[0]}:$D{table[-1]},@{sums[0]}+1)"
        shares = [f"1-{risk}", risk]
    else:
        peak = f"MAX(0,{','.join(f'@{row}' for row in sums)})"
        odds = [
            f"EXP(MAX({log_odds}-{peak},-700))" for log_odds in ("0", *(f"@{row}" for row in sums))
        ]
        odds_rows = [
            add(expression, "Odds of", name)
            for expression, name in zip(odds, model.classes, strict=True)
        ]
        shares = [f"@{row}/SUM(@{odds_rows[0]}:@{odds_rows[-1]})" for row in odds_rows]
    start, unless = len(lines), f'IF(@{fault}="",{{}},@{fault})'.format
    for share, name in zip(shares, model.classes, strict=True):
        add(unless(share), "Risk of", name)
    add(unless(f"@{sums[0]}"), "Total")
    if model.threshold:
        add(unless(f'IF(@{start + 2}>=$C#-1E-7,"yes","no")'), "Threshold", "", model.threshold)
    sheet.set_column(0, 1, 26)
    for row, (constants, formula) in enumerate(lines):
        for column, constant in enumerate(constants):
            write = sheet.write_string if isinstance(constant, str) else sheet.write
            write(row, column, constant, None if row else looks["head"])
        for patient in range(PATIENTS) if formula else ():
            here, there = (xl_col_to_name(patient + offset) for offset in (_CONSTANTS, _LABELS))
            cell_formula = formula.replace("@", here).replace("~", there)
            sheet.write_formula(row, _CONSTANTS + patient, f"={cell_formula}", None, "")
    sheet.protect()
    return start
