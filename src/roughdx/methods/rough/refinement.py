"""Kernels for the greedy search, which refines the mixed blocks one attribute at a time.

Block `b` is rows `edges[b]` to `edges[b + 1]`, and within it each class's rows are adjacent.
`packed` holds one word of each row, and `shift` and `field` locate attributes in that word.
"""

import numpy as np

from roughdx.methods.compiled import kernel

# Purity is summed in fixed point, so that ties fall the same way in any order of rows.
_SCALE = float(1 << 24)


@kernel
def _purity(squares: int, size: int) -> int:
    return int(squares * _SCALE / max(size, 1))


@kernel
def purities(
    packed: np.ndarray,
    labels: np.ndarray,
    edges: np.ndarray,
    shift: np.ndarray,
    field: np.ndarray,
    values: int,
) -> np.ndarray:
    """Score each attribute by the Gini purity of the parts into which it splits the blocks.

    The score is the sum over parts of (sum of squared class counts) / size. An attribute that
    splits no block scores -1. Every code is below `values`.
    """
    scores = np.zeros(len(shift), dtype=np.int64)
    splits = np.zeros(len(shift), dtype=np.bool_)
    in_class = np.zeros(values, dtype=np.int64)
    sizes = np.zeros(values, dtype=np.int64)
    squares = np.zeros(values, dtype=np.int64)
    ends = np.empty(len(labels), dtype=np.uint64)
    for block in range(len(edges) - 1):
        start, stop = np.uint64(edges[block]), np.uint64(edges[block + 1])
        classes = 0
        for row in range(edges[block] + 1, edges[block + 1] + 1):
            if row == edges[block + 1] or labels[row] != labels[row - 1]:
                ends[classes] = row
                classes += 1
        for attribute in range(len(shift)):
            down, bits = shift[attribute], field[attribute]
            begin = start
            if bits < 4:
                # Four bins is the usual case: its counts fit in registers, and the loop vectorises.
                size0 = size1 = size2 = size3 = squares0 = squares1 = squares2 = squares3 = 0
                for index in range(classes):
                    odd = high = threes = 0
                    for at in range(begin, ends[index]):
                        code = int(np.int64((packed[at] >> down) & bits))
                        odd += code & 1
                        high += code >> 1
                        threes += code & (code >> 1)
                    ones, twos = odd - threes, high - threes
                    zeros = int(np.int64(ends[index] - begin)) - high - ones
                    size0, squares0 = size0 + zeros, squares0 + zeros * zeros
                    size1, squares1 = size1 + ones, squares1 + ones * ones
                    size2, squares2 = size2 + twos, squares2 + twos * twos
                    size3, squares3 = size3 + threes, squares3 + threes * threes
                    begin = ends[index]
                scores[attribute] += _purity(squares0, size0) + _purity(squares1, size1)
                scores[attribute] += _purity(squares2, size2) + _purity(squares3, size3)
                splits[attribute] |= max(size0, size1, size2, size3) < np.int64(stop - start)
                continue
            # Visit the counts by value or by row, whichever is fewer.
            by_value = bits < stop - start
            visits = np.uint64(bits + np.uint64(1) if by_value else stop - start)
            for index in range(classes):
                end = ends[index]
                for at in range(begin, end):
                    in_class[(packed[at] >> down) & bits] += 1
                every = bits < end - begin
                for at in range(bits + np.uint64(1) if every else end - begin):
                    value = at if every else (packed[begin + at] >> down) & bits
                    sizes[value] += in_class[value]
                    squares[value] += in_class[value] * in_class[value]
                    in_class[value] = 0
                begin = end
            splits[attribute] |= sizes[(packed[start] >> down) & bits] < np.int64(stop - start)
            score = 0
            for at in range(visits):
                value = at if by_value else (packed[start + at] >> down) & bits
                score += _purity(squares[value], sizes[value])
                sizes[value] = squares[value] = 0
            scores[attribute] += score
    for attribute in range(len(shift)):
        if not splits[attribute]:
            scores[attribute] = -1
    return scores


@kernel
def split(
    codes: np.ndarray, labels: np.ndarray, edges: np.ndarray, values: int
) -> tuple[np.ndarray, np.ndarray]:
    """Split the blocks by `codes`, and return the rows and edges of the parts still mixed."""
    order = np.empty(len(labels), dtype=np.int64)
    new_edges = np.zeros(len(labels) // 2 + 1, dtype=np.int64)
    sizes = np.zeros(values, dtype=np.int64)
    only_class = np.empty(values, dtype=np.int64)  # -1 once the part is mixed.
    place = np.empty(values, dtype=np.int64)
    parts = 0
    for block in range(len(edges) - 1):
        for row in range(edges[block], edges[block + 1]):
            value = codes[row]
            alike = sizes[value] == 0 or only_class[value] == labels[row]
            only_class[value] = labels[row] if alike else -1
            sizes[value] += 1
        for row in range(edges[block], edges[block + 1]):
            value = codes[row]
            if only_class[value] < 0:
                if sizes[value]:
                    place[value] = new_edges[parts]
                    new_edges[parts + 1] = new_edges[parts] + sizes[value]
                    parts += 1
                order[place[value]] = row
                place[value] += 1
            sizes[value] = 0
    return order[: new_edges[parts]], new_edges[: parts + 1]
