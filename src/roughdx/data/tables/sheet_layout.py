"""What a sheet shows and its values do not: merged cells, and numbers shown as percentages."""

import io
import re
from collections import defaultdict
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from roughdx.data.tables.signatures import ZIP

# The rows of each column, counted from 0 at cell A1.
Places = dict[int, list[int]]
_BUILT_IN_PERCENT = ("9", "10")


def any_sheet_has(archive: ZipFile, text: bytes) -> bool:
    return any(text in archive.read(name) for name in archive.namelist() if "/worksheets/" in name)


def layout(content: bytes, sheet: str) -> tuple[int, list[tuple[int, int, int]], Places]:
    """Return a sheet's first used column, its merged ranges and its cells shown as percentages.

    Only ranges that are merged downwards count. Each is a column, a first row and a last row.
    """
    if not content.startswith(ZIP):
        shown = _in_xls(content, sheet)
    else:
        with ZipFile(io.BytesIO(content)) as archive:
            shown = _in_xlsx(archive, sheet)
            if not (shown or any_sheet_has(archive, b"mergeCell")):
                return 0, [], {}  # Which saves reading the sheet once more.
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheet = book.get_sheet_by_name(sheet, load_merged_cells=True)
    ranges = worksheet.merged_cell_ranges or []
    merged = [(column, top, end) for (top, column), (end, _) in ranges if end > top]
    return (worksheet.start or (0, 0))[1], merged, shown


def _is_percent(number_format: str) -> bool:
    """Whether a number format shows a percentage. A quoted or escaped % is only text."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format)


def _in_xlsx(archive: ZipFile, sheet: str) -> Places:
    """Find the cells of an xlsx sheet that show a percentage.

    This reads the XML directly, because openpyxl takes ten times as long as reading the values.
    """
    places: Places = defaultdict(list)
    if "xl/styles.xml" not in archive.namelist():
        return places
    styles, book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("styles.xml", "workbook.xml", "_rels/workbook.xml.rels")
    )
    custom_formats = styles.iterfind("{*}numFmts/*")
    formats = [
        node.get("numFmtId") for node in custom_formats if _is_percent(node.get("formatCode", ""))
    ]
    wanted = "|".join(
        str(at)
        for at, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if style.get("numFmtId") in (*formats, *_BUILT_IN_PERCENT)
    )
    if not wanted:
        return places
    entry = next(node for node in book.iterfind("{*}sheets/*") if node.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(node.attrib["Target"] for node in links if node.get("Id") == link)
    cells = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    styled = rf'<(?:\w+:)?c (?=[^>]*\bs="(?:{wanted})")[^>]*\br="([A-Z]+)(\d+)"'
    for letters, row in re.findall(styled.encode(), cells):
        column = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters)))
        places[column - 1].append(int(row) - 1)
    return places


def _in_xls(content: bytes, sheet: str) -> Places:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    wanted = {
        style.xf_index
        for style in book.xf_list
        if not style.is_style and _is_percent(book.format_map[style.format_key].format_str or "")
    }
    if not wanted:
        return {}
    cells = book.sheet_by_name(sheet)
    return {
        column: [row for row in range(cells.nrows) if cells.cell_xf_index(row, column) in wanted]
        for column in range(cells.ncols)
    }
