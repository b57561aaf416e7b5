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
    """Users' text is only ever written as a string, and formulas reach it by its cell."""
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"title": "Risk calculator", "created": UNDATED})
        looks = {name: book.add_format(look) for name, look in _LOOKS.items()}
        form, about, lists = map(book.add_worksheet, ("Patients", "About", "Levels"))
        inputs = list({one.name: one for model in models for one in model.inputs}.values())
        top = sum(len(_results(model)) + 1 for model in models) + 3
        rows = {one.name: top + place for place, one in enumerate(inputs)}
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
    """Every caution, above the results. One that holds for all the models stands once."""
    shared = [text for text in models[0].cautions if all(text in m.cautions for m in models)]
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
    found = [(f"Risk of {name}", at, "risk") for at, name in enumerate(model.classes)][first:]
    found += [("Total points", len(model.classes), "right")] * bool(model.risks)
    if model.threshold:
        label = f"At or above the threshold of {model.threshold_text}"
        found.append((label, len(model.classes) + 1, "right"))
    return found


def _write_form(
    form: Any, lists: Any, inputs: list[Input], top: int, looks: dict[str, Any]
) -> dict[str, str]:
    """Return the range that lists each category's levels."""
    form.set_column(0, 1, 33)
    form.set_column(_LABELS, _LABELS + PATIENTS - 1, 15)
    form.freeze_panes(top, _LABELS)
    form.write_row(
        top - 1, 0, ["Attribute", "Leave empty if unknown", *[""] * PATIENTS], looks["head"]
    )
    options = {}
    for place, one in enumerate(inputs):
        row = top + place
        cells, first = (row, _LABELS, row, _LABELS + PATIENTS - 1), xl_rowcol_to_cell(row, _LABELS)
        form.write_string(row, 0, one.name)
        form.write_row(row, _LABELS, [None] * PATIENTS, looks["level" if one.levels else "entry"])
        if one.levels:
            for column, level in enumerate(one.levels):
                lists.write_string(place, column, level)
            last = xl_col_to_name(len(one.levels) - 1)
            options[one.name] = f"Levels!$A${place + 1}:${last}${place + 1}"
            hint = f"Empty is read as {one.blank}" if one.blank else None
            form.write_string(row, 1, hint or "From the list; another counts as unknown")
            form.data_validation(*cells, {"validate": "list", "source": f"={options[one.name]}"})
            doubted = f'AND(TRIM({first})<>"",{_place(first, options[one.name])}=0)'
        else:
            number = {
                "validate": "decimal",
                "criteria": "between",
                "minimum": -1e99,
                "maximum": 1e99,
            }
            form.data_validation(*cells, number | {"error_message": "Type a number, with no unit."})
            if one.low is None:
                form.write_string(row, 1, f"In {one.unit}" if one.unit else "")
                continue
            form.write_string(
                row, 1, f"Usually {one.low:g} to {one.high:g} {one.unit or ''}".strip()
            )
            doubted = f"AND(ISNUMBER({first}),OR({first}<{one.low!r},{first}>{one.high!r}))"
        form.conditional_format(
            *cells, {"type": "formula", "criteria": f"={doubted}", "format": looks["doubt"]}
        )
    return options


def _place(typed: str, levels: str) -> str:
    """Of the level in its list, or 0. Unlike MATCH, this takes no character for a wildcard."""
    return f"SUMPRODUCT(MAX((LOWER({levels})=LOWER(TRIM({typed})))*COLUMN({levels})))"


def _known(entry: Input, typed: str, options: dict[str, str]) -> str:
    """Whether the cell `typed` holds a value of the attribute, by the study's reading."""
    if entry.levels:
        listed = f"{_place(typed, options[entry.name])}>0"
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
        """In `formula`, @ is the patient's column here, ~ that in the form, and # this row."""
        lines.append((list(constants), formula.replace("#", str(len(lines) + 1))))
        return len(lines)

    add("", model.title, "", "", "")
    used, gaps, sums = {}, [], []
    for one in model.inputs:
        typed = f"Patients!~{rows[one.name] + 1}"
        known = _known(one, typed, options)
        # Reliances add up to one, so a sum of two or more means text in place of a number.
        text = "" if one.levels else f'+(1-ISNUMBER({typed}))*(TRIM({typed})<>"")*2'
        gaps.append(add(f"IF({known},0,$C#{text})", one.name, "reliance, if unknown", one.reliance))
    for one in model.inputs:
        typed = f"Patients!~{rows[one.name] + 1}"
        value = f"IF({_known(one, typed, options)},{typed},$C#)"
        if one.levels:
            place = _place(typed, options[one.name])
            value = f"IF({place}>0,INDEX({options[one.name]},1,{place}),$C#)"
        if one.blank:
            value = f'IF(TRIM({typed})="",$D#,{value})'
        used[one.name] = add(value, one.name, "value used; if unknown:", one.fill, one.blank)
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
        odds = [f"EXP(MAX({one}-{peak},-700))" for one in ("0", *(f"@{row}" for row in sums))]
        each = [add(one, "Odds of", name) for one, name in zip(odds, model.classes, strict=True)]
        shares = [f"@{row}/SUM(@{each[0]}:@{each[-1]})" for row in each]
    start, unless = len(lines), f'IF(@{fault}="",{{}},@{fault})'.format
    for share, name in zip(shares, model.classes, strict=True):
        add(unless(share), "Risk of", name)
    add(unless(f"@{sums[0]}"), "Total")
    if model.threshold:
        add(unless(f'IF(@{start + 2}>=$C#-1E-7,"yes","no")'), "Threshold", "", model.threshold)
    sheet.set_column(0, 1, 26)
    for row, (constants, formula) in enumerate(lines):
        for column, one in enumerate(constants):
            write = sheet.write_string if isinstance(one, str) else sheet.write
            write(row, column, one, None if row else looks["head"])
        for patient in range(PATIENTS) if formula else ():
            here, there = (xl_col_to_name(patient + one) for one in (_CONSTANTS, _LABELS))
            own = formula.replace("@", here).replace("~", there)
            sheet.write_formula(row, _CONSTANTS + patient, f"={own}", None, "")
    sheet.protect()
    return start
