"""Partition a long table one bucket of rows at a time, so that the hash table stays in cache.

Rows that are equal under the mask share a bucket, and keep their order within it.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from roughdx.methods.compiled import kernel
from roughdx.methods.rough.partitions import digests, first_alike, mask_of, tally

# Dealing costs about as much as hashing, and pays only for a table of more rows than this.
LONG = 2**18
BUCKET_ROWS = 2**14
_SAMPLE_ROWS = 1024


def blocks_of(words: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`first_alike` for a table of any length."""
    if len(words) <= LONG:
        return first_alike(words, mask)
    first = np.empty(len(words), dtype=np.uint32)
    for bucket, rows in _BucketSorter(words, np.arange(len(words), dtype=np.uint32)).buckets_for(
        mask
    ):
        first[rows] = rows.take(first_alike(bucket, mask))
    return first


def all_pure(words: np.ndarray, labels: np.ndarray, mask: np.ndarray) -> bool:
    """Whether rows that are equal under the mask always share a label."""
    long = len(words) > LONG
    buckets = (
        _BucketSorter(words, labels.astype(np.uint32)).buckets_for(mask)
        if long
        else [(words, labels)]
    )
    return all(
        np.array_equal(bucket_labels, bucket_labels.take(first_alike(rows, mask)))
        for rows, bucket_labels in buckets
    )


def tallies(
    subsets: np.ndarray,
    words: np.ndarray,
    labels: np.ndarray,
    word: np.ndarray,
    shift: np.ndarray,
    field: np.ndarray,
) -> np.ndarray:
    """`tally` for each subset of attributes, and a table of any length."""
    labels = labels.astype(np.uint32)
    masks = [mask_of(subset, word, shift, field) for subset in subsets]
    if len(words) <= LONG:
        return np.array([tally(words, labels, mask) for mask in masks])
    sorter, counts = _BucketSorter(words, labels), np.zeros((len(masks), 2), dtype=np.int64)
    for shared, members in _families(words, masks):
        for bucket in sorter.buckets_for(shared):
            counts[members] += [tally(*bucket, masks[member]) for member in members]
    return counts


def _families(words: np.ndarray, masks: list[np.ndarray]) -> Iterator[tuple[np.ndarray, list[int]]]:
    """Group masks whose shared bits make small buckets, so that one dealing serves them all."""
    step = max(len(words) // _SAMPLE_ROWS, 1)
    sample, waiting = words[::step].copy(), list(range(len(masks)))
    while waiting:
        shared, members = masks[waiting[0]], waiting[:1]
        for other in waiting[1:]:
            largest_block = np.bincount(first_alike(sample, shared & masks[other])).max() * step
            if largest_block <= 4 * BUCKET_ROWS:
                shared = shared & masks[other]
                members.append(other)
        yield shared, members
        waiting = [index for index in waiting if index not in members]


class _BucketSorter:
    """Rows with a tag for each, and room to sort both into buckets."""

    def __init__(self, words: np.ndarray, tags: np.ndarray) -> None:
        self.given = words, tags
        self.words, self.tags = np.empty_like(words), np.empty_like(tags)
        self.hashes = np.empty(len(words), dtype=np.uint32)
        self.buckets = 1 << ((len(words) - 1) // BUCKET_ROWS).bit_length()

    def buckets_for(self, mask: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each bucket's rows and tags. The next call overwrites them."""
        # `first_alike` reads the top bits of the hash, so a bucket must not fix those.
        digests(self.given[0], mask, 20, self.hashes)
        edges = np.zeros(self.buckets + 1, dtype=np.uint64)
        _scatter(*self.given, self.hashes, self.words, self.tags, edges)
        for start, stop in pairwise(edges.tolist()):
            yield self.words[start:stop], self.tags[start:stop]


@kernel
def _scatter(
    words: np.ndarray,
    tags: np.ndarray,
    hashes: np.ndarray,
    out_words: np.ndarray,
    out_tags: np.ndarray,
    edges: np.ndarray,
) -> None:
    """A counting sort by bucket. `edges` comes as zeros, and leaves as the buckets' bounds."""
    last, one = np.uint64(len(edges) - 2), np.uint64(1)
    for row in range(len(words)):
        edges[(hashes[row] & last) + one] += one
    start = np.uint64(0)
    for bucket in range(1, len(edges)):
        edges[bucket], start = start, start + edges[bucket]
    for row in range(len(words)):
        cursor = (hashes[row] & last) + one
        place = edges[cursor]
        edges[cursor] = place + one
        out_tags[place], out_words[place, 0] = tags[row], words[row, 0]
        for index in range(1, words.shape[1]):
            out_words[place, index] = words[row, index]
