"""Kernels that partition packed rows by a set of attributes, in time linear in the rows.

`words`, `word`, `shift` and `field` are those of a `DecisionTable`.
"""

import numpy as np

from roughdx.methods.compiled import kernel

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@kernel
def mask_of(
    chosen: np.ndarray, word: np.ndarray, shift: np.ndarray, field: np.ndarray
) -> np.ndarray:
    """Return the bits of a packed row that hold the chosen attributes."""
    mask = np.zeros(word[-1] + 1, dtype=np.uint64)
    for attribute in range(len(word)):
        if chosen[attribute]:
            mask[word[attribute]] |= field[attribute] << shift[attribute]
    return mask


@kernel
def digests(words: np.ndarray, mask: np.ndarray, down: int, out: np.ndarray) -> None:
    """Write the 32 bits from bit `down` up of each row's hash under the mask."""
    rows, length = words.shape
    shift, half = np.uint64(down), np.uint64(32)
    if length == 1:
        # The usual case, in a loop that vectorises.
        bits = mask[0]
        for row in range(rows):
            mixed = (words[row, 0] & bits) * _GOLDEN_RATIO
            out[row] = ((mixed ^ mixed >> half) * _GOLDEN_RATIO) >> shift
        return
    for row in range(rows):
        mixed = np.uint64(0)
        for index in range(length):
            mixed = (mixed ^ (words[row, index] & mask[index])) * _GOLDEN_RATIO
            mixed ^= mixed >> half
        out[row] = (mixed * _GOLDEN_RATIO) >> shift


@kernel
def first_alike(words: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return for each row the first row that equals it under the mask.

    The hash only says where to look: rows are compared in full, so the answer is exact.
    """
    rows, length = words.shape
    bits = 2
    while 1 << bits < 3 * rows:
        bits += 1
    first = np.empty(rows, dtype=np.uint32)
    # Hashing in a pass of its own lets the CPU overlap the cache misses of the next.
    digests(words, mask, 64 - bits, first)
    slots = np.zeros(1 << bits, dtype=np.uint32)  # A row's number plus one; zero is free.
    for row in range(rows):
        slot = first[row]
        while True:
            if slots[slot] == 0:
                slots[slot] = row + 1
                first[row] = row
                break
            other = np.uint32(slots[slot] - 1)
            difference = np.uint64(0)
            for index in range(length):
                difference |= (words[row, index] ^ words[other, index]) & mask[index]
            if difference == 0:
                first[row] = other
                break
            slot = np.uint32((slot + 1) & (len(slots) - 1))
    return first


@kernel
def tally(words: np.ndarray, labels: np.ndarray, mask: np.ndarray) -> tuple[int, int]:
    """Count the positive rows, and the opposite-class pairs that the mask leaves together.

    Each class's rows must be adjacent.
    """
    rows = len(labels)
    size = np.empty(rows, dtype=np.uint32)
    rivals = np.empty(rows, dtype=np.uint32)  # The block's rows of earlier classes.
    latest = np.empty(rows, dtype=np.uint32)
    first = first_alike(words, mask)
    for row in range(rows):
        size[row], rivals[row], latest[row] = 0, 0, labels[row]
    pairs = positive = 0
    for row in range(rows):
        block = first[row]
        if latest[block] != labels[row]:
            latest[block], rivals[block] = labels[row], size[block]
        pairs += rivals[block]
        size[block] += 1
    for block in range(rows):
        positive += size[block] * (rivals[block] == 0)
    return positive, pairs


@kernel
def minimal_subsets(
    words: np.ndarray, labels: np.ndarray, word: np.ndarray, shift: np.ndarray, field: np.ndarray
) -> np.ndarray:
    """Flag the minimal subsets that leave no mixed block; bit `a` of an index is attribute `a`.

    Few subsets need a pass over the rows. Two rows of different classes in one block rule out
    every subset of the attributes on which they agree, and a success settles its supersets.
    """
    count = len(word)
    ruled_out = np.zeros(1 << count, dtype=np.bool_)
    enough = np.zeros(1 << count, dtype=np.bool_)
    minimal = np.zeros(1 << count, dtype=np.bool_)
    chosen = np.empty(count, dtype=np.bool_)
    pending = np.empty(count * count + 1, dtype=np.int64)
    for subset in range(1 << count):
        if ruled_out[subset]:
            continue
        for attribute in range(count):
            chosen[attribute] = subset >> attribute & 1
            enough[subset] |= enough[subset & ~(1 << attribute)]
        if enough[subset]:
            continue
        first = first_alike(words, mask_of(chosen, word, shift, field))
        for row in range(len(labels)):
            if labels[row] == labels[first[row]]:
                continue
            agreed = 0
            for attribute in range(count):
                difference = words[row, word[attribute]] ^ words[first[row], word[attribute]]
                agreed |= ((difference >> shift[attribute]) & field[attribute] == 0) << attribute
            pending[0], depth = agreed, 1
            while depth:
                depth -= 1
                failed = pending[depth]
                if not ruled_out[failed]:
                    ruled_out[failed] = True
                    for attribute in range(count):
                        if not ruled_out[failed & ~(1 << attribute)]:
                            pending[depth] = failed & ~(1 << attribute)
                            depth += 1
        enough[subset] = minimal[subset] = not ruled_out[subset]
    return minimal
