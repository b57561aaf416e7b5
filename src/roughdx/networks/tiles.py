"""Tables laid out for the kernels: `LANES` rows to a tile, indexed [tile, column, lane]."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from roughdx.networks.lanes import LANES

_CACHE_LINE = 64


class Batch(NamedTuple):
    """Tiled training rows. `mask` is 1 for a real row and 0 for the last tile's padding."""

    inputs: np.ndarray
    targets: np.ndarray
    mask: np.ndarray
    rows: int


class Nodes(NamedTuple):
    """Room for one tile's value at each node. The lengths tell a kernel the network's size."""

    hidden: np.ndarray
    outputs: np.ndarray


def make_batch(inputs: np.ndarray, targets: np.ndarray, dtype: DTypeLike = float) -> Batch:
    mask = np.ones((len(inputs), 1))
    return Batch(tile(inputs, dtype), tile(targets, dtype), tile(mask, dtype), len(inputs))


def make_nodes(hidden: int, outputs: int, dtype: DTypeLike = float) -> Nodes:
    return Nodes(_aligned_zeros((hidden, LANES), dtype), _aligned_zeros((outputs, LANES), dtype))


def tile(table: np.ndarray, dtype: DTypeLike = float) -> np.ndarray:
    """Tile a 2-D table, padding the last tile with zeros."""
    rows, columns = table.shape
    full, rest = divmod(rows, LANES)
    tiles = _aligned_zeros((full + (rest > 0), columns, LANES), dtype)
    by_row = tiles.transpose(0, 2, 1)
    by_row[:full] = table[: rows - rest].reshape(full, LANES, columns)
    by_row[full:, :rest] = table[rows - rest :]
    return tiles


def untile(tiles: np.ndarray, rows: int) -> np.ndarray:
    """The table that `tile` was given."""
    return tiles.transpose(0, 2, 1).reshape(-1, tiles.shape[1])[:rows]


def _aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    # A vector load that straddles two cache lines costs double, and NumPy aligns to 16 bytes.
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, dtype=np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)
