"""The tables that the benchmarks run on."""

from pathlib import Path

import numpy as np

_WISCONSIN = Path(__file__).parents[1] / "data/samples/breast-cancer-wisconsin.data"


def wisconsin() -> tuple[np.ndarray, np.ndarray]:
    """The 683 complete rows, with 1 for malignant."""
    table = np.genfromtxt(_WISCONSIN, delimiter=",")
    table = table[~np.isnan(table).any(axis=1)].astype(int)
    return table[:, 1:10], (table[:, 10] == 4).astype(int)


def wisconsin_split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """478 rows and labels to train on and 205 to test on, standardised by the former."""
    X, y = wisconsin()
    train, test = np.split(np.random.default_rng(0).permutation(len(X)), [int(0.7 * len(X))])
    X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    return X[train], y[train], X[test], y[test]


def discrete(rows: int, columns: int, planted: bool) -> tuple[np.ndarray, np.ndarray]:
    """Four values a column. The labels follow from five columns, or are random."""
    rng = np.random.default_rng(0)
    X = rng.integers(0, 4, (rows, columns))
    deciding = rng.choice(columns, 5, replace=False)
    return X, (X[:, deciding].sum(axis=1) > 7).astype(int) if planted else rng.integers(0, 2, rows)


def measurements(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Uniform columns, and labels that follow the sum of the first five, with noise."""
    rng = np.random.default_rng(0)
    X = rng.random((rows, columns))
    return X, (X[:, :5].sum(axis=1) + rng.normal(0, 0.3, rows) > 2.5).astype(int)
