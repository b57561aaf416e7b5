"""When two spellings mean the same column, label or category."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import polars as pl

_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?(e[+-]?\d{1,2})?")
# Between digits a gap counts: x1_1 is not x11.
_GAP = re.compile(r"(?<!\d)[ _.]|[ _.](?!\d)")


def tidy(text: str) -> str:
    """Put text on one line, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub(" ", text).strip())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def name_key(name: str) -> str:
    """Return a key that is equal for all spellings of a column's name.

    >>> name_key("Cell  Size ") == name_key("cell_size") == name_key("CellSize")
    True
    """
    return re.sub("[ .]", "_", _GAP.sub("", _folded(name)))


def value_key(value: str) -> tuple[bool, float, str]:
    """Return a key that is equal for all spellings of a value, and sorts numbers before words.

    >>> value_key("4") == value_key("4.0"), value_key(" Benign") == value_key("benign.")
    (True, True)
    """
    folded = _folded(value).removesuffix(".")
    if _NUMBER.fullmatch(folded):
        return False, float(folded.replace(",", ".")), ""
    return True, 0, folded


def levels_of(cells: pl.Series) -> list[str]:
    """The distinct values in the order of their keys, each in its commonest spelling."""
    counts = cells.drop_nulls().alias("cell").value_counts()
    spellings = counts.sort("count", "cell", descending=[False, True])["cell"]
    commonest = {value_key(cell): cell for cell in spellings}
    return [tidy(commonest[key]) for key in sorted(commonest)]


def codes_of(cells: pl.Series, levels: Sequence[str]) -> pl.Series:
    """Each cell's place in `levels`, and null where it has none."""
    places = {value_key(level): place for place, level in enumerate(levels)}
    codes = {cell: places.get(value_key(cell)) for cell in cells.drop_nulls().unique()}
    if not codes:
        return pl.Series(cells.name, [None] * len(cells), pl.Int64)
    return cells.replace_strict(codes, default=None, return_dtype=pl.Int64)


def unnamed(place: int | str) -> str:
    """The name of a column that has none. Places count from 1."""
    return f"column_{place}"


def is_unnamed(name: str) -> bool:
    """Whether a name is a placeholder: our `column_4`, or the `Unnamed: 4` that pandas writes."""
    return bool(re.fullmatch(r"(?:column_|Unnamed: )\d+", name))


def repeated(name: str, time: int) -> str:
    """The name of a column that repeats an earlier one's."""
    return f"{name} ({time})"


class Names:
    """Finds a table's column by any spelling of its name, or by its number.

    Where two names differ only in spelling, as `b` and `B` do, each must be given exactly.
    """

    def __init__(self, columns: Iterable[str]):
        self._places = {str(place): column for place, column in enumerate(columns, 1)}
        self._alike: dict[str, list[str]] = {}
        for column in self._places.values():
            self._alike.setdefault(name_key(column), []).append(column)

    def find(self, name: str | None, by_number: bool = True) -> str | None:
        if name is None:
            return None
        alike = self._alike.get(name_key(name), [])
        if tidy(name) in alike:
            return tidy(name)
        if alike:
            return alike[0] if len(alike) == 1 else None
        return self._places.get(name.strip()) if by_number else None


def quoted(cell: object) -> str:
    """Quote a cell for a message, cutting it short if it is long."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:40] + "…")
