"""Weka's ARFF, and KEEL's form of it.

SciPy's reader refuses string attributes and categories that are not ASCII, and liac-arff refuses
tabs, comments after a row and the ranges that Weka's own sample files have.
"""

import re

import polars as pl

from roughdx.data.tables.delimited import grid_of_rows, lines_of
from roughdx.data.tables.grid import require_size
from roughdx.data.tables.header import require_fields, with_column_names
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
# A value and what ends it: a comma, a tab, or the end of the line.
_FIELD = re.compile(rf" *({_QUOTED}|[^,\t]*)\s*?(?:(,\s*|\t[\s]*,?\s*)|$)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_SPECIAL = re.compile(r"""['"%{\t]""")
_WEIGHT = re.compile(r"[,\s]\s*\{\s*([\d.eE+-]+)\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(spec: Data) -> pl.DataFrame:
    """Read an ARFF file as text, ignoring its declared types, so that it reads as CSV does."""
    lines = (line for line in map(str.strip, lines_of(spec)) if line and line[0] != "%")
    names, sparse_defaults = [], []
    for line in lines:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            name, declared = match.groups()
            if declared.lower().startswith("relational"):
                raise RoughdxError(f"{spec.path}: relational attributes are not supported.")
            names.append(_unquoted(name))
            # What a sparse row means by leaving a value out.
            sparse_defaults.append(
                _split_fields(declared[1:].rpartition("}")[0])[0] if declared[:1] == "{" else "0"
            )

    def row(row_number: int, line: str) -> list[str]:
        """Parse one data line, naming its row in any error."""
        require_size(spec.path, row_number * len(names), len(names))
        try:
            return _parse_row(line, sparse_defaults)
        except ValueError as error:
            raise RoughdxError(f"{spec.path}, data row {row_number}: {error}") from None

    grid = grid_of_rows(
        (row(row_number, line) for row_number, line in enumerate(lines, 1)), spec.path
    )
    if not names or grid.cells.is_empty():
        raise RoughdxError(f"{spec.path} has no @attribute lines, or no rows after @data.")
    require_fields(grid, 0, len(names), len(names), spec)
    return with_column_names(grid.cells[:, : len(names)], names)


def _parse_row(line: str, sparse_defaults: list[str]) -> list[str]:
    """Split a data line into cells. A sparse row, in braces, takes the defaults for the rest."""
    if not _SPECIAL.search(line):
        return line.split("," if "," in line or len(sparse_defaults) == 1 else None)
    line = _BEFORE_COMMENT.findall(line)[0].rstrip()
    if weight := _WEIGHT.search(line):
        if float(weight[1]) != 1:
            raise ValueError("instance weights are not supported. Save the table without them.")
        line = line[: weight.start()].rstrip(", \t")
    if not line.startswith("{"):
        fields = _split_fields(line)
        return fields if len(fields) > 1 else list(map(_unquoted, _WORD.findall(line)))
    row = sparse_defaults.copy()
    for place, value in re.findall(rf"(\d+)\s+({_QUOTED}|[^,}}]+)", line):
        if int(place) >= len(row):
            raise ValueError(f"there is no attribute {place}; they count from 0.")
        row[int(place)] = _unquoted(value)
    return row


def _split_fields(text: str) -> list[str]:
    """Split text at commas or tabs, and unquote each field."""
    fields = []
    for match in _FIELD.finditer(text):
        fields.append(_unquoted(match[1].strip()))
        if match[2] is None:
            break
    return fields


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])
