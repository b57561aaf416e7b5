"""Numbers as people write them: decimal commas, thousands marks and censored values."""

import re
from copy import copy
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import polars as pl

from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import quoted
from roughdx.data.tables.units import without_unit
from roughdx.errors import RoughdxError

MISSING = (
    *("?", "？", "na", "n/a", "n.a.", "<na>", "nan", "null", "<null>", "\\n", "."),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("#spill!", "#calc!", "#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#error!"),
    *("#getting_data", "#python!", "#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#¡valor!"),
)
# Missing among numbers only: among words, a dash is a negative test.
NO_NUMBER = ("-", "--", "---", "–", "—", "/")
LARGEST = 1e150  # Its square is still finite.
_MOST_LISTED = 10

_LEAD = r"^[+-]?[1-9][0-9]{0,2}"
POINT_OR_THOUSANDS = _LEAD + r"\.[0-9]{3}$"
_COMMA_OR_THOUSANDS = _LEAD + r",[0-9]{3}$"
_GROUPING_POINTS = _LEAD + r"(\.[0-9]{3})+(\.[0-9]{3}|,[0-9]+)$"
_GROUPING_COMMAS = _LEAD + r"(,[0-9]{3})+(,[0-9]{3}|\.[0-9]+)$"
_GROUPING_SPACES = _LEAD + r"([ '’][0-9]{3})+([.,][0-9]+)?$"
_DECIMAL_COMMA = r"^[+-]?[0-9]*,[0-9]+([eE][+-]?[0-9]+)?$"
_CENSORED = r"^(?:[<>]=?|[≤≥≦≧])\s*"
_ASCII = dict(
    zip(
        "０１２３４５６７８９．，＋－＜＞＝％−–\xa0\u202f\u2009",
        "0123456789.,+-<>=%--   ",
        strict=True,
    )
)


@dataclass(frozen=True)
class Numbers:
    """A column's cells as numbers, with masks of those that were not plain numbers.

    `values` has NaN where a cell is missing or `wrong`. A censored value is its bound.

    `unclear` marks cells such as 1,234 where nothing shows what the mark means. `unit` is what was
    taken off the cells, and `plain` says that each was a number with nothing beside it.
    """

    values: np.ndarray
    wrong: np.ndarray
    censored: np.ndarray
    unclear: np.ndarray
    unit: str | None = None
    plain: bool = False


class NumberReader:
    """Reads the columns of one table, whose rows have the numbers `rows` in the file."""

    def __init__(self, table: pl.DataFrame, rows: np.ndarray, spec: Data):
        self.rows, self.spec = rows, spec
        self.faults: dict[str, None] = {}
        texts = (column.drop_nulls() for column in table.head(200) if column.dtype == pl.String)
        texts = (cells for cells in texts if "," in "".join(cells.to_list()))
        self.decimal_commas = any(_commas(cells).sum() > len(cells) / 4 for cells in texts)

    def fresh(self) -> Self:
        """A reader of the same table that has noted no faults."""
        reader = copy(self)
        reader.faults = {}
        return reader

    @property
    def decimal_mark(self) -> Literal[".", ","] | None:
        """The decimal mark that the user set, or a comma if the file shows that, or None."""
        return self.spec.decimal or ("," if self.decimal_commas else None)

    def read(self, cells: pl.Series, unit: str | None = None) -> Numbers:
        """Parse cells as numbers. Any may end in `unit`; without one, they may all end in `%`."""
        censored = unclear = np.zeros(len(cells), dtype=bool)
        values = cells.cast(pl.Float64, strict=False)
        plain = values.count() == cells.count()
        if cells.dtype == pl.String and (not plain or self._may_mark_thousands(cells)):
            if not plain:
                cells = cells.set(cells.is_in(NO_NUMBER).fill_null(False), None)
                cells = cells.str.replace_many(_ASCII)
                if not unit and cells.count() and cells.str.ends_with("%").all():
                    unit = "%"
                if unit:
                    cells = without_unit(cells, unit)
                censored = _matching(cells, _CENSORED).to_numpy()
                cells = cells.str.replace(_CENSORED, "")
            cells, unclear = self._points(cells)
            if not plain:
                cells, doubts = self._commas(cells)
                unclear = unclear | doubts
            values = cells.cast(pl.Float64, strict=False)
        numbers = values.to_numpy()
        right = np.abs(numbers) <= LARGEST
        if np.count_nonzero(right) == cells.count():
            return Numbers(numbers, np.zeros_like(right), censored, unclear, unit, plain)
        wrong = cells.is_not_null().to_numpy() & ~right
        numbers = np.where(right, numbers, np.nan)
        return Numbers(numbers, wrong, censored & right, unclear, unit, plain)

    def _may_mark_thousands(self, cells: pl.Series) -> bool:
        """Whether a point may be a thousands mark, in a column of nothing but plain numbers."""
        first = cells.head(200).drop_nulls()
        if self.spec.decimal != "," and any(
            "." in cell and not re.match(POINT_OR_THOUSANDS, cell) for cell in first
        ):
            return False  # One such as 0.25 settles it for the column.
        return _matching(cells, POINT_OR_THOUSANDS).any()

    def _points(self, cells: pl.Series) -> tuple[pl.Series, np.ndarray]:
        """Drop the points that mark thousands."""
        either = _matching(cells, POINT_OR_THOUSANDS)
        pointed = cells.str.contains(".", literal=True).fill_null(False) & ~either
        grouping = _matching(cells, _GROUPING_POINTS)
        decimal, unclear = self.spec.decimal, np.zeros(len(cells), dtype=bool)
        if decimal is None and either.any() and not (pointed & ~grouping).any():
            if grouping.any():
                decimal = ","
            elif self.decimal_commas or _matching(cells, r"^[0-9]{3}$").any():
                unclear = either.to_numpy()
        return _without(cells, r"\.", grouping | either if decimal == "," else grouping), unclear

    def _commas(self, cells: pl.Series) -> tuple[pl.Series, np.ndarray]:
        """Drop the commas and spaces that mark thousands, and make points of the other commas."""
        either, grouping = _matching(cells, _COMMA_OR_THOUSANDS), _matching(cells, _GROUPING_COMMAS)
        decimal = self.spec.decimal
        if decimal is None and grouping.any():
            decimal = "."
        elif decimal is None and (self.decimal_commas or _commas(cells).any()):
            decimal = ","
        cells = _without(cells, ",", grouping | either if decimal == "." else grouping)
        cells = _without(cells, "[ '’]", _matching(cells, _GROUPING_SPACES))
        return cells.str.replace(",", ".", literal=True), either.to_numpy() & (decimal is None)

    def require(self, cells: pl.Series, numbers: Numbers) -> None:
        """Note the cells that are no numbers for `refuse_faults`, and refuse an unclear one."""
        if numbers.wrong.any():
            self.note(cells, numbers.wrong, "is not a number.")
        elif numbers.unclear.any():
            raise self.fault(
                cells,
                numbers.unclear,
                f"could have a decimal mark or a thousands mark. Set {setting('decimal')} to the "
                "file's decimal mark, '.' or ','.",
            )

    def note(self, cells: pl.Series, where: np.ndarray, reason: str) -> None:
        """Keep a fault, with the column's other faulty values, for `refuse_faults`."""
        _, *others = cells.filter(where).unique(maintain_order=True)
        fault = str(self.fault(cells, where, reason))
        if others:
            listed = ", ".join(map(quoted, others[:_MOST_LISTED]))
            if len(others) > _MOST_LISTED:
                listed += ", …"
            fault += f" Its other values of that kind: {listed}."
        self.faults[fault] = None

    def refuse_faults(self, remedy: str = "") -> None:
        """Raise one error that lists all noted faults, so that the user can mend them at once."""
        if self.faults:
            several = len(self.faults) > 1
            advice = (
                f"Mend {'each' if several else 'it'}, or list it in {setting('missing')} if it "
                f"means that there is no value. {remedy}"
            )
            raise RoughdxError(("\n" if several else " ").join([*self.faults, advice.strip()]))

    def require_range(self, cells: pl.Series, values: np.ndarray) -> None:
        if self.spec.range:
            low, high = self.spec.range
            if (outside := (values < low) | (values > high)).any():
                reason = f"is not a number from {low:g} to {high:g}, as data.range demands."
                raise self.fault(cells, outside, reason)

    def fault(self, cells: pl.Series, where: np.ndarray, reason: str) -> RoughdxError:
        at, more = int(where.argmax()), int(where.sum()) - 1
        return RoughdxError(
            f"{self.spec.path}, data row {self.rows[at]}, column {cells.name!r}: "
            f"{quoted(cells[at])} {reason}" + (f" The column has {more} more." if more else "")
        )


def contradicts(table: pl.DataFrame, decimal: str) -> bool:
    """Whether some cell can only have the other decimal mark."""
    texts = [column for column in table.head(200) if column.dtype == pl.String]
    if decimal == ",":
        texts = [column.str.replace_many([",", "."], [".", ","]) for column in texts]
    return any(_commas(cells).any() for cells in texts)


def _matching(cells: pl.Series, pattern: str) -> pl.Series:
    return cells.str.contains(pattern).fill_null(False)


def _commas(cells: pl.Series) -> pl.Series:
    """The cells whose comma can only be a decimal mark."""
    return _matching(cells, _DECIMAL_COMMA) & ~_matching(cells, _COMMA_OR_THOUSANDS)


def _without(cells: pl.Series, mark: str, where: pl.Series) -> pl.Series:
    return cells.str.replace_all(mark, "").zip_with(where, cells) if where.any() else cells
