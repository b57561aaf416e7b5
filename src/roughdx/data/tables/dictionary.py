"""Read a data dictionary: ours, however a spreadsheet saved it, or REDCap's as it is exported."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path

from roughdx.data.tables.delimited import lines_of, read_delimited
from roughdx.data.tables.grid import Grid, require_bytes
from roughdx.data.tables.signatures import format_of
from roughdx.data.tables.spec import CodedData, Coding, Data, setting
from roughdx.data.tables.spelling import name_key, quoted, tidy, value_key
from roughdx.data.tables.units import is_unit
from roughdx.data.tables.workbook import read_workbook
from roughdx.data.tables.yes_no import stated_answers
from roughdx.errors import RoughdxError, choices

DICTIONARY = "dictionary.csv"
HEADINGS = ("column", "label", "unit", "levels", "low", "high")
# Each field's heading in REDCap's download, and in its API.
_REDCAP = {
    "column": ("Variable / Field Name", "field_name"),
    "type": ("Field Type", "field_type"),
    "label": ("Field Label", "field_label"),
    "levels": ("Choices, Calculations, OR Slider Labels", "select_choices_or_calculations"),
    "note": ("Field Note", "field_note"),
    "check": (
        "Text Validation Type OR Show Slider Number",
        "text_validation_type_or_show_slider_number",
    ),
    "low": ("Text Validation Min", "text_validation_min"),
    "high": ("Text Validation Max", "text_validation_max"),
}
_REDCAP_FIELDS = {name_key(name): key for key, names in _REDCAP.items() for name in names}
_REDCAP_LEVELS = {"yesno": "0, No | 1, Yes", "truefalse": "0, False | 1, True"}
_FIRST_HEADING = re.compile(
    r'(?i)\W*?(?:column|label|unit|levels|low|high|variable / field name|field_name)[" ]*([,;\t|])'
)
_ESCAPED = re.compile(r"^'(?=[=+\-@])")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_EMPTY = {"NA", "N/A", "n/a", "NaN", "-", "–", "—"}
Cells = dict[str, str]


@dataclass(frozen=True)
class Entry:
    """One column's line in a dictionary. `levels` has the meaning of each code, in order.

    The table need not have the column of an `optional` entry: one that says nothing, or one of
    REDCap's, whose exports may leave fields out.
    """

    column: str
    label: str = ""
    unit: str = ""
    levels: dict[str, str] = field(default_factory=dict)
    low: float | None = None
    high: float | None = None
    optional: bool = False


def with_coding(spec: Data) -> CodedData:
    """Replace the path of a table's dictionary by the part of it that changes the reading."""
    if isinstance(spec, CodedData):
        return spec
    entries = read_dictionary(spec.dictionary) if spec.dictionary else []
    coding: dict[str, Coding] = {}
    for entry in sorted(entries, key=lambda entry: entry.column):
        codes, answers = list(entry.levels), stated_answers(entry.levels)
        if name_key(entry.column) == name_key(spec.label or ""):
            coding |= {entry.column: Coding(answers=answers)} if answers else {}
        elif isinstance(spec.time, str) and name_key(entry.column) == name_key(spec.time):
            coding |= {entry.column: Coding(unit=entry.unit)} if entry.unit else {}
        elif codes or entry.low is not None or entry.high is not None:
            coding[entry.column] = Coding(
                codes=codes, answers=answers, low=entry.low, high=entry.high
            )
    return CodedData.model_construct(**dict(spec), coding=coding).model_copy(
        update={"dictionary": None}
    )


def read_dictionary(path: str) -> list[Entry]:
    """Read a dictionary's entries, and name every faulty row in one error."""
    grid = _grid(path)
    rows = [[_ESCAPED.sub("", cell or "") for cell in row] for row in grid.cells.iter_rows()]
    start, headings, is_redcap = _header(rows, path)
    width = max(place for place, heading in enumerate(headings, 1) if heading)
    entries, faults = dict[str, Entry](), []
    for line, row in zip(grid.lines[start + 1 :], rows[start + 1 :], strict=True):
        cells = dict.fromkeys((*HEADINGS, *_REDCAP), "") | dict(zip(headings, row, strict=True))
        cells |= {key: "" for key, cell in cells.items() if key != "column" and cell in _EMPTY}
        try:
            if not is_redcap and any(row[width:]):
                raise RoughdxError(
                    "it has more cells than there are headings. A cell with a comma in it, as "
                    'levels have, needs quotes: "1, mild | 2, severe".'
                )
            for entry in _redcap_entries(cells) if is_redcap else [_entry(cells)]:
                if entries.setdefault(entry.column, entry) is not entry:
                    raise RoughdxError("an earlier row is about the same column. Keep one.")
        except RoughdxError as fault:
            faults.append(f"{path}, row {line} ({quoted(cells['column'])}): {fault}")
    if faults:
        raise RoughdxError("\n".join(faults))
    return list(entries.values())


def require_one_sheet(path: str) -> None:
    """Refuse a workbook with other sheets: they could hold patients, and git keeps a dictionary."""
    if format_of(Path(path)) == "workbook":
        from python_calamine import CalamineWorkbook

        with Path(path).open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = (
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        )
        if sum(sheet.height > 0 for sheet in sheets) > 1:
            raise RoughdxError(
                f"{path} has several sheets, and all of it would go into git and into bundles. "
                "Save the dictionary's sheet as a file of its own."
            )


def _grid(path: str) -> Grid:
    if not Path(path).is_file():
        raise RoughdxError(f"{setting('dictionary')}: there is no file {path}.")
    require_bytes(path, Path(path).stat().st_size)
    spec = Data(path=path)
    try:
        match format_of(Path(path)):
            case "workbook":
                return read_workbook(spec, [*HEADINGS, *_REDCAP["column"]])
            case "delimited":
                # Levels hold both commas and bars, so only the header shows the delimiter.
                header = next(filter(None, map(_FIRST_HEADING.match, lines_of(spec))), None)
                return read_delimited(Data(path=path, delimiter=header[1] if header else ","))
    except RoughdxError as fault:
        # The settings that such a message suggests are for the study's table.
        reason = re.sub(r"(?<=[.?]) [^.?]*data\.\w+ \(--.*", "", str(fault))
        raise RoughdxError(f"{reason} Save the dictionary as CSV in UTF-8, or as xlsx.") from None
    raise RoughdxError(f"{path}: a dictionary is a CSV file or a workbook.")


def _header(rows: list[list[str]], path: str) -> tuple[int, list[str], bool]:
    """Find the header. Return its place, each column's field, and whether it is REDCap's."""
    for place, row in enumerate(rows):
        keys = list(map(name_key, row))
        if {"column", "type"} <= set(fields := [_REDCAP_FIELDS.get(key, "") for key in keys]):
            return place, fields, True
        if "column" in keys:
            for heading, key in zip(row, keys, strict=True):
                if (
                    key
                    and key not in HEADINGS
                    and not key.startswith(("note", "comment", "remark"))
                ):
                    raise RoughdxError(
                        f"{path}: {quoted(heading)} is no heading of a dictionary. "
                        f"{choices(key, [*HEADINGS, 'notes'])}"
                    )
                if key and keys.count(key) > 1:
                    raise RoughdxError(f"{path} has the heading {quoted(heading)} twice.")
            return place, keys, False
    raise RoughdxError(
        f"{path} is no dictionary: it needs the headings {', '.join(HEADINGS)}, or those of "
        "REDCap's data dictionary."
    )


def _entry(cells: Cells, optional: bool = False) -> Entry:
    if not cells["column"]:
        raise RoughdxError("it names no column.")
    levels, low, high = _levels(cells["levels"]), _limit(cells, "low"), _limit(cells, "high")
    if low is not None and high is not None and low >= high:
        raise RoughdxError(f"low ({low:g}) should be below high ({high:g}).")
    if levels and (low is not None or high is not None):
        raise RoughdxError("a category has levels and a measurement has low and high. Give one.")
    column, label, unit = (tidy(cells[key]) for key in ("column", "label", "unit"))
    is_blank = not (label or unit or levels) and low is None and high is None
    return Entry(column, label, unit, levels, low, high, optional or is_blank)


def _levels(text: str) -> dict[str, str]:
    """Parse levels. A code with no meaning stands for itself.

    >>> _levels("1, mild | 2, severe, or worse | other")
    {'1': 'mild', '2': 'severe, or worse', 'other': ''}
    """
    levels: dict[str, str] = {}
    for level in filter(str.strip, re.split(r"[|｜]" if re.search("[|｜]", text) else r"\n", text)):
        # In `0,5, treated` the first comma is a decimal mark.
        parts = re.match(r"\s*(-?\d+,\d+(?=, )|[^,，]*)[,，]?(.*)", level, re.DOTALL)
        assert parts
        code, meaning = map(tidy, parts.groups())
        if not code:
            raise RoughdxError(f"the level {quoted(tidy(level))} has no code before its comma.")
        if value_key(code) in map(value_key, levels):
            raise RoughdxError(f"the code {quoted(code)} is in its levels twice.")
        if meaning and meaning in levels.values():
            raise RoughdxError(f"two of its levels mean {quoted(meaning)}. Tell them apart.")
        levels[code] = meaning
    if len(levels) == 1 and re.search("[;=]|,.*,", text):
        raise RoughdxError("write its levels as in `1, mild | 2, severe`.")
    return levels


def _limit(cells: Cells, end: str) -> float | None:
    text = re.sub(r"[\s'’]", "", cells[end]).replace("−", "-")
    if not text:
        return None
    if re.fullmatch(r"-?[1-9]\d{0,2}[.,]000|-?[1-9]\d{0,2},\d{3}", text):
        raise RoughdxError(
            f"{end} is {quoted(cells[end])}, which may be thousands or decimals. Write it with "
            "no separator of thousands, and no needless zero."
        )
    try:
        if math.isfinite(limit := float(text.replace(",", "."))):
            return limit
    except ValueError:
        pass
    raise RoughdxError(f"{end} should be a number or empty, not {quoted(cells[end])}.")


def _redcap_entries(cells: Cells) -> Iterator[Entry]:
    """The entries for the columns that a REDCap field has in an export of raw data."""
    kind = cells["type"].lower()
    label, levels = (unescape(_MARKUP.sub(" ", cells[key])) for key in ("label", "levels"))
    if kind == "checkbox":
        for code, meaning in _levels(levels).items():
            column = f"{cells['column']}___{re.sub('[^a-z0-9]', '_', code.lower())}"
            ticks = _levels(_REDCAP_LEVELS["yesno"])
            yield Entry(column, f"{tidy(label).rstrip(':')}: {meaning}", "", ticks, optional=True)
    elif kind != "descriptive":
        is_number = kind == "slider" or cells["check"].startswith(("integer", "number"))
        ours = {
            "label": label,
            "unit": cells["note"] if is_unit(cells["note"]) else "",
            "levels": levels if kind in ("radio", "dropdown") else _REDCAP_LEVELS.get(kind, ""),
        }
        # A limit may also be a date, or another field in brackets.
        ends = {end: "" for end in ("low", "high") if not is_number or "[" in cells[end]}
        yield _entry(cells | ours | ends, optional=True)
