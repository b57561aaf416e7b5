"""Tables laid out for the kernels: `LANES` rows to a tile, indexed [tile, column, lane]."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from roughdx.methods.networks.lanes import CACHE_LINE, LANES
from roughdx.methods.numerics.blocks import row_blocks

Convert = Callable[[np.ndarray], np.ndarray]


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


def make_batch(
    table: np.ndarray, targets: np.ndarray, dtype: DTypeLike = float, convert: Convert = np.asarray
) -> Batch:
    """Tile `convert(table)` as the inputs."""
    inputs, mask = tile(table, dtype, convert), np.ones((len(table), 1), dtype=bool)
    return Batch(inputs, tile(targets, dtype), tile(mask, dtype), len(table))


def make_nodes(hidden: int, outputs: int, dtype: DTypeLike = float) -> Nodes:
    return Nodes(_aligned_zeros((hidden, LANES), dtype), _aligned_zeros((outputs, LANES), dtype))


def tile(table: np.ndarray, dtype: DTypeLike = float, convert: Convert = np.asarray) -> np.ndarray:
    """Tile `convert(table)`, padding the last tile with zeros.

    `convert` is given a block of rows at a time, which spares a copy of the whole table.
    """
    columns = convert(table[:0]).shape[1]
    tiles = _aligned_zeros((math.ceil(len(table) / LANES), columns, LANES), dtype)
    for rows in row_blocks(table, LANES):
        block = convert(table[rows])
        full, rest = divmod(len(block), LANES)
        by_row = tiles[rows.start // LANES :].transpose(0, 2, 1)
        by_row[:full] = block[: full * LANES].reshape(full, LANES, columns)
        by_row[full : full + 1, :rest] = block[full * LANES :]
    return tiles


def tile_columns(columns: Iterable[np.ndarray], shape: tuple[int, int]) -> np.ndarray:
    """Tile a table of this shape that comes a column at a time, and is never held whole."""
    rows, width = shape
    tiles = _aligned_zeros((math.ceil(rows / LANES), width, LANES), float)
    padded = np.zeros(len(tiles) * LANES)
    for index, column in enumerate(columns):
        padded[:rows] = column
        tiles[:, index] = padded.reshape(-1, LANES)
    return tiles


def untile(tiles: np.ndarray, rows: int) -> np.ndarray:
    """The table that `tile` was given."""
    return tiles.transpose(0, 2, 1).reshape(-1, tiles.shape[1])[:rows]


def _aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    # A vector load that straddles two cache lines costs double, and NumPy aligns to 16 bytes.
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, dtype=np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)
