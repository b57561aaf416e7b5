"""Numbers from a polars or pandas frame, which may have text columns and missing cells."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import narwhals.stable.v2 as nw
import numpy as np

# Past this many distinct values, a text column may be an id, or numbers with stray text.
_MANY_LEVELS = 20


def as_frame(X: Any) -> nw.DataFrame[Any] | None:
    """`X` behind narwhals' common interface, or None if it is not a data frame."""
    frame = nw.from_native(X, eager_only=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame) else None


@dataclass(frozen=True)
class FrameCoding:
    """How to turn a frame's columns into numbers, as learnt from the training rows.

    `levels` has the sorted values of each text column, and None for a column of numbers.
    `typical` has each column's median, or the index of its commonest level.
    """

    names: list[str]
    levels: list[list[str] | None]
    typical: np.ndarray

    @classmethod
    def learn(cls, frame: nw.DataFrame[Any]) -> Self:
        levels = [_levels(column) for column in map(frame.get_column, frame.columns)]
        typical = np.zeros(len(levels))
        for place, column in enumerate(map(frame.get_column, frame.columns)):
            values = _coded(column, levels[place])
            if len(known := values[~np.isnan(values)]):
                is_text = levels[place] is not None
                typical[place] = (
                    np.bincount(known.astype(int)).argmax() if is_text else np.median(known)
                )
        return cls(list(map(str, frame.columns)), levels, typical)

    @property
    def has_text(self) -> bool:
        return any(self.levels)

    @property
    def input_names(self) -> list[str]:
        """A name for each column of `indicators`."""
        return [
            f"{self.names[column]} = {levels[level]}"
            if (levels := self.levels[column])
            else self.names[column]
            for column, level in self._inputs()
        ]

    def codes(self, frame: nw.DataFrame[Any]) -> np.ndarray:
        """Text becomes the index of its level. A missing cell or an unseen level becomes NaN."""
        table = np.empty(frame.shape)
        for place, column in enumerate(map(frame.get_column, frame.columns)):
            table[:, place] = _coded(column, self.levels[place])
        return table

    def indicators(self, frame: nw.DataFrame[Any], keep_missing: bool) -> np.ndarray:
        """Text becomes indicators. Missing cells stay NaN, or are filled with the typical value."""
        codes = self.codes(frame)
        if not keep_missing:
            codes = np.where(np.isnan(codes), self.typical, codes)
        inputs = self._inputs()
        table = codes[:, [column for column, _ in inputs]]
        for place, (column, level) in enumerate(inputs):
            if self.levels[column]:
                known = ~np.isnan(table[:, place])
                table[known, place] = table[known, place] == level
        return np.ascontiguousarray(table)

    def _inputs(self) -> list[tuple[int, int]]:
        """The column and level of each input. Every column keeps its place, so that a column's
        number means the same in the frame and in the model, and further indicators follow."""
        sizes = [len(levels or ()) for levels in self.levels]
        in_place = [(column, 1 if size == 2 else 0) for column, size in enumerate(sizes)]
        further = [
            (column, level)
            for column, size in enumerate(sizes)
            if size > 2
            for level in range(1, size)
        ]
        return in_place + further


def _holds_numbers(column: nw.Series[Any]) -> bool:
    return column.dtype.is_numeric() or column.dtype == nw.Boolean


def _texts(column: nw.Series[Any]) -> list[str | None]:
    """Each cell without the spaces around it, or None if it is missing or blank."""
    cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
    texts = (None if is_null else str(cell).strip() or None for cell, is_null in cells)
    return list(texts)


def _number(text: str) -> float | None:
    try:
        return float({"True": 1, "False": 0}.get(text, text))
    except ValueError:
        return None


def _levels(column: nw.Series[Any]) -> list[str] | None:
    """The distinct values of a text column. Numbers that are stored as text have none."""
    if _holds_numbers(column):
        return None
    if column.dtype.is_temporal() or column.dtype.is_nested():
        raise ValueError(
            f"Column {column.name!r} holds neither numbers nor text, but {column.dtype}. "
            "Leave it out, or turn it into a number such as an age."
        )
    counts = Counter(filter(None, _texts(column)))
    words = [text for text in counts if _number(text) is None]
    if not words:
        return None
    if len(counts) > _MANY_LEVELS and len(words) < len(counts) / 2:
        raise ValueError(
            f"Column {column.name!r} mixes numbers with text such as {words[0]!r}. "
            "Replace the text by numbers or by missing values."
        )
    if len(counts) > max(_MANY_LEVELS, counts.total() / 2):
        raise ValueError(
            f"Column {column.name!r} has {len(counts):,} different texts in {len(column):,} rows, "
            "as an id or a note would. Leave it out; a patient's id belongs in `groups`."
        )
    return sorted(counts)


def _coded(column: nw.Series[Any], levels: list[str] | None) -> np.ndarray:
    if levels:
        places = {level: place for place, level in enumerate(levels)}
        return np.array([places.get(text or "") for text in _texts(column)], float)
    if _holds_numbers(column):
        return np.asarray(column.cast(nw.Float64).to_numpy(), float)
    texts = _texts(column)
    for text in filter(None, texts):
        if _number(text) is None:
            raise ValueError(f"Column {column.name!r} had numbers in training, but has {text!r}.")
    return np.array([_number(text) if text else None for text in texts], float)
