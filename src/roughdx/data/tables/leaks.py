"""Ways in which a table can hand a model its answers."""

import numpy as np
from scipy.special import chdtrc

MISSED = 0.02  # The mean share of a class that a column may get wrong and still give it away.
CHANCE = 0.001  # Of a false alarm in a whole table.
PER_VALUE = 5  # Fewer cases for each value may be the visits of one patient.
COARSE = 10  # A column with no more values than this is a score, and ties by chance.


def gives_away(
    values: np.ndarray, ordered: bool, y: np.ndarray, independent: int, features: int
) -> bool:
    """Whether one simple rule on this column tells nearly every label, and not by chance.

    A rule gives a class to each value, or to each of a few ranges, or goes by what is missing.
    It counts only if it says more about `independent` labels than it takes to state the rule.
    """
    missing, k = np.isnan(values), int(y.max()) + 1
    counts = counts_by_value(values, y, k)
    rules = [(counts, 0.0), (counts.sum(axis=0, keepdims=True), 0.0)]
    if ordered and len(counts) > k:
        rules.append((_merge_into_ranges(counts), (k - 1) * np.log(len(counts))))
    absent = np.bincount(y[missing], minlength=k)
    for parts, cost in rules:
        table = np.vstack([parts, absent]) if missing.any() else parts
        shares = table / table.sum(axis=0)
        if len(table) * PER_VALUE > independent or 1 - shares.max(axis=1).sum() / k > MISSED:
            continue
        if beyond_chance(table, cost, independent, features):
            return True
    return False


def counts_by_value(values: np.ndarray, y: np.ndarray, classes: int) -> np.ndarray:
    """Count each class at each of a column's values, in rising order and without NaN."""
    # Sorting the values is several times as quick as finding each one's place among them.
    found = [np.unique(values.compress(y == label), return_counts=True) for label in range(classes)]
    distinct = np.unique(np.concatenate([seen for seen, _ in found]))
    table = np.zeros((len(distinct), classes), dtype=int)
    for label, (seen, counts) in enumerate(found):
        table[np.searchsorted(distinct, seen), label] = counts
    return table[~np.isnan(distinct)]


def beyond_chance(table: np.ndarray, cost: float, independent: int, features: int) -> bool:
    """Whether a rule says more about the labels than it takes to state.

    `table` counts each class in each part of the rule, and `cost` is that of its cut points.
    """
    k = table.shape[1]
    calls = np.zeros((k, k))
    np.add.at(calls, (table / table.sum(axis=0)).argmax(axis=1), table / table.sum())
    mutual_information = _entropy(calls.sum(axis=0)) + _entropy(calls.sum(axis=1)) - _entropy(calls)
    return bool(
        independent * mutual_information > cost + len(table) * np.log(k) + np.log(features / CHANCE)
    )


def gaps_predict(missing: np.ndarray, y: np.ndarray, independent: int, features: int) -> bool:
    """Whether the classes differ in how often a value is missing, by much and not by chance."""
    if not missing.any():
        return False
    sizes, share = np.bincount(y), np.count_nonzero(missing) / len(y)
    shares = np.bincount(y[missing], minlength=len(sizes)) / sizes
    statistic = (sizes * (shares - share) ** 2).sum() / max(share * (1 - share), 1e-12)
    p = chdtrc(len(sizes) - 1, statistic * independent / len(y))
    return bool(np.ptp(shares) >= 0.1 and missing.sum() >= PER_VALUE and p < 0.01 / features)


def _merge_into_ranges(counts: np.ndarray) -> np.ndarray:
    """Merge sorted values into ranges, cut where neighbouring classes part best."""
    below = counts.cumsum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    below = below[:, np.argsort(-below.sum(axis=0), kind="stable")]
    cuts = (below[:-1, :-1] - below[:-1, 1:]).argmax(axis=0) + 1
    return np.add.reduceat(counts, np.union1d([0], cuts))


def _entropy(shares: np.ndarray) -> float:
    shares = shares[shares > 0]
    return float(-(shares * np.log(shares)).sum())
