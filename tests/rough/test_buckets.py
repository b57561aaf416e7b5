from unittest.mock import Mock

import numpy as np
import pytest

from roughdx.methods.rough import buckets
from roughdx.methods.rough.table import decision_table


@pytest.mark.parametrize("columns", [6, 70])
@pytest.mark.parametrize("bucket_rows", [2, 50])
def test_buckets_give_the_blocks_and_counts_of_comparing_all_pairs(
    monkeypatch, columns, bucket_rows
):
    monkeypatch.setattr(buckets, "LONG", 0)
    monkeypatch.setattr(buckets, "BUCKET_ROWS", bucket_rows)
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 3, (200, columns)), np.sort(rng.integers(0, 3, 200))
    table = decision_table(X, y)
    subsets = rng.random((12, columns)) < np.arange(12)[:, None] ** 2 / columns / 2
    counts = buckets.tallies(
        subsets, table.words, table.labels, table.word, table.shift, table.field
    )
    for subset, (positive, pairs) in zip(subsets, counts, strict=True):
        alike = (X[:, None, subset] == X[:, subset]).all(axis=2)
        clash = alike & (y[:, None] != y)
        assert np.array_equal(table.blocks(np.flatnonzero(subset)), alike.argmax(axis=1))
        assert table.decides(np.flatnonzero(subset)) == (not clash.any())
        assert (positive, pairs) == ((~clash.any(axis=1)).sum(), clash.sum() // 2)


def test_subsets_that_share_attributes_share_buckets_and_keep_their_counts(monkeypatch):
    rng = np.random.default_rng(1)
    table = decision_table(rng.integers(0, 3, (3000, 12)), np.sort(rng.integers(0, 2, 3000)))
    subsets = rng.random((30, 12)) < 0.5
    arguments = subsets, table.words, table.labels, table.word, table.shift, table.field
    undealt = buckets.tallies(*arguments)
    monkeypatch.setattr(buckets, "LONG", 0)
    monkeypatch.setattr(buckets, "BUCKET_ROWS", 100)
    monkeypatch.setattr(buckets, "_scatter", scatter := Mock(wraps=buckets._scatter))
    assert np.array_equal(buckets.tallies(*arguments), undealt)
    assert 1 < scatter.call_count < len(subsets) / 2
