"""Check a discrete table and pack it into the form that the kernels read."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roughdx.methods.numerics.blocks import extremes, row_blocks
from roughdx.methods.rough.buckets import all_pure, blocks_of
from roughdx.methods.rough.partitions import mask_of


@dataclass(frozen=True)
class DecisionTable:
    """Rows packed into 64-bit words, with a class code for each.

    Attribute `a` of a row is `(words[row, word[a]] >> shift[a]) & field[a]`. A set of attributes
    is then a bit mask, and two rows are compared on dozens of attributes in one step.
    """

    words: np.ndarray
    labels: np.ndarray
    word: np.ndarray
    shift: np.ndarray
    field: np.ndarray

    @property
    def attributes(self) -> range:
        return range(len(self.word))

    def flags(self, attributes: Iterable[int] | None) -> np.ndarray:
        """Return whether each attribute is among those given; None gives all."""
        chosen = np.full(len(self.word), attributes is None)
        for index in () if attributes is None else attributes:
            if isinstance(index, bool) or not isinstance(index, Integral):
                raise ValueError(f"attributes must hold column numbers, not {index!r}")
            if index not in self.attributes:
                raise ValueError(f"attribute {index} is not in 0 to {len(self.word) - 1}")
            chosen[index] = True
        return chosen

    def blocks(self, attributes: Iterable[int] | None = None) -> np.ndarray:
        """Return each row's block of indiscernible rows, named by its first row."""
        return blocks_of(self.words, self._mask(attributes))

    def decides(self, attributes: Iterable[int]) -> bool:
        """Return whether every block holds one class only."""
        return all_pure(self.words, self.labels, self._mask(attributes))

    def positive(self, attributes: Iterable[int] | None = None) -> np.ndarray:
        """Return whether each row's block holds one class only."""
        blocks = self.blocks(attributes)
        mixed = np.zeros(len(blocks), dtype=bool)
        mixed[blocks[self.labels != self.labels[blocks]]] = True
        return ~mixed[blocks]

    def by_class(self) -> "DecisionTable":
        """Return the table with each class's rows together, as the counting kernels need."""
        return self._ordered_by(self.labels)

    def consistent(self) -> "DecisionTable":
        """Return the table by class, with the boundary rows as one more class.

        Attributes preserve the positive region exactly when they leave no mixed block in it.
        """
        return self._ordered_by(np.where(self.positive(), self.labels + 1, 0))

    def _mask(self, attributes: Iterable[int] | None) -> np.ndarray:
        return mask_of(self.flags(attributes), self.word, self.shift, self.field)

    def _ordered_by(self, labels: np.ndarray) -> "DecisionTable":
        # NumPy sorts narrow integers by radix, in linear time.
        order = labels.astype(np.min_scalar_type(labels.max())).argsort(kind="stable")
        words = self.words.take(order, axis=0)
        return DecisionTable(words, labels[order], self.word, self.shift, self.field)


def decision_table(X: ArrayLike, y: ArrayLike) -> DecisionTable:
    """Pack any discrete values and labels. Only their equality matters."""
    cells, classes = _array(X, "X"), _array(y, "y")
    if cells.ndim != 2 or cells.size == 0:
        raise ValueError(f"X must be a table with rows and columns, not of shape {cells.shape}")
    if classes.shape != (len(cells),):
        raise ValueError(
            f"y must hold one label for each of the {len(cells)} rows, not shape {classes.shape}"
        )
    codes, low, high = _codes(cells)
    bits = [span.bit_length() for span in (high - low).tolist()]
    word, shift = _layout(bits)
    words = np.empty((len(cells), word[-1] + 1), dtype=np.uint64)
    edges = np.searchsorted(word, np.arange(words.shape[1] + 1))
    for index in range(words.shape[1]):
        part = slice(edges[index], edges[index + 1])
        # Fields do not overlap, so packing is a dot product, and any overflow cancels.
        places = 1 << shift[part].astype(np.int64)
        fields, base = codes[:, part], low[part] @ places
        for rows in row_blocks(fields):
            words[rows, index] = np.einsum("ij,j->i", fields[rows], places) - base
    field = np.array([(1 << count) - 1 for count in bits], dtype=np.uint64)
    labels, lowest, _ = _codes(classes[:, None])
    return DecisionTable(words, labels[:, 0] - lowest[0], word, shift, field)


def _array(values: ArrayLike, name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        # NumPy turns a mixed list into text, which would hide a NaN.
        array = np.asarray(values, dtype=object)
    if array.dtype.kind == "O":
        missing = any(value is None or value != value for value in array.flat)
    else:
        missing = array.dtype.kind in "fmM" and bool(np.isnan(array).any())
    if missing:
        raise ValueError(f"{name} holds NaN or None: impute those cells or drop their rows first")
    return array


def _codes(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return integers of a narrow range for the cells, and each column's least and greatest."""
    if cells.dtype.kind in "biuf":
        # Small whole numbers, the usual case, serve as they are and need no sorting.
        low, high = extremes(cells)
        limit = min(max(len(cells), 256), 2**30)
        if -limit <= float(low.min()) and float(high.max()) <= limit:
            whole = cells if cells.dtype.kind == "i" else cells.astype(np.int32)
            if cells.dtype.kind != "f" or (whole == cells).all():
                return whole, low.astype(np.int64), high.astype(np.int64)
    codes = np.empty(cells.shape, dtype=np.int32, order="F")
    for index, column in enumerate(cells.T):
        if cells.dtype.kind == "O":
            seen: dict[Any, int] = {}
            codes[:, index] = [seen.setdefault(value, len(seen)) for value in column]
        else:
            codes[:, index] = np.unique(column, return_inverse=True)[1]
    return codes, np.zeros(cells.shape[1], dtype=np.int64), codes.max(axis=0).astype(np.int64)


def _layout(bits: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Give each attribute a word and a shift, so that no field spans two words."""
    words, shifts = [], []
    word = used = 0
    for count in bits:
        if used + count > 63:  # The sign bit stays free.
            word, used = word + 1, 0
        words.append(word)
        shifts.append(used)
        used += count
    return np.array(words, dtype=np.int64), np.array(shifts, dtype=np.uint64)
