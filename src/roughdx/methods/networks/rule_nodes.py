"""Rules as hidden nodes: their conditions in raw units, how they fire, and which to keep.

A rule here is a plain dict, as `RuleNetworkClassifier.rules_` describes.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import starmap
from typing import Any

import numpy as np
from scipy.special import entr

from roughdx.methods.rough.discretise import discretise
from roughdx.methods.rough.rules import lem2

Rules = list[dict[str, Any]]

# In standard deviations: this far inside its interval, a value meets a condition to degree 0.85.
SOFTNESS = 0.5
# A weight of at most this share of the heaviest in its class is near zero.
NEAR_ZERO = 0.1
# Rules share their conditions, so the rows' answers to this many are kept.
_REMEMBERED = 256


def induce(
    table: np.ndarray, labels: np.ndarray, cuts: list[np.ndarray], likelier: bool = False
) -> Rules:
    """Return LEM2's rules in order of class. A rule with several classes gives one for each.

    With `likelier`, each block counts as wholly of the class that it favours most over the whole
    table, as in variable-precision rough sets. Rules then have exceptions, and are few and broad.
    """
    edges = [[-np.inf, *column.tolist(), np.inf] for column in cuts]
    rules: Rules = []
    codes, concepts = discretise(table, cuts), labels
    if likelier:
        block = np.unique(codes, axis=0, return_inverse=True)[1].ravel()
        counts = np.zeros((block.max() + 1, labels.max() + 1))
        np.add.at(counts, (block, labels), 1)
        concepts = (counts / counts.sum(axis=0)).argmax(axis=1)[block]

    @lru_cache(_REMEMBERED)
    def meets(at: int, low: float, high: float) -> np.ndarray:
        return (low < table[:, at]) & (table[:, at] <= high)

    everyone = np.ones(len(table), dtype=bool)
    for rule in lem2(codes, concepts):
        conditions = [(at, edges[at][code], edges[at][code + 1]) for at, code in rule.conditions]
        matched = labels[reduce(np.logical_and, starmap(meets, conditions), everyone)]
        rules += [
            {
                "conditions": list(conditions),
                "label": label,
                "support": len(matched),
                "confidence": float((matched == label).mean()),
            }
            for label in rule.labels
        ]
    return sorted(rules, key=lambda rule: (rule["label"], -rule["support"]))


def firing(rules: Rules, table: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Return `firing_by_rule` as a table, with a column for each rule."""
    degrees = np.empty((len(rules), len(table)))
    for index, column in enumerate(firing_by_rule(rules, table, scale)):
        degrees[index] = column
    return degrees.T


def firing_by_rule(rules: Rules, table: np.ndarray, scale: np.ndarray) -> Iterator[np.ndarray]:
    """Yield for each rule how well the rows meet it: the least membership among its conditions.

    Membership is 1/2 + d / (2 sqrt(1 + d²)), where d is how far inside the interval the value
    lies, in units of `SOFTNESS * scale`. It is 1/2 on a cut, and never reaches 0.
    """
    columns, far = np.ascontiguousarray(table.T), 1e6

    @lru_cache(_REMEMBERED)
    def depth_in(at: int, low: float, high: float) -> np.ndarray:
        inside = np.minimum(columns[at] - low, high - columns[at])
        return np.maximum(inside / (SOFTNESS * scale[at]), -far)

    for rule in rules:
        # Membership rises with depth, so the least depth gives the least membership.
        depth = np.full(len(table), far)
        for condition in rule["conditions"]:
            np.minimum(depth, depth_in(*condition), out=depth)
        yield 0.5 + 0.5 * depth / np.sqrt(1 + depth * depth)


def weighty(rules: Rules) -> Rules:
    """Drop the rules whose weight is near zero."""
    most: dict[int, float] = {}
    for rule in rules:
        most[rule["label"]] = max(most.get(rule["label"], 0), rule["weight"])
    return [rule for rule in rules if rule["weight"] > NEAR_ZERO * most[rule["label"]]]


def heaviest(rules: Rules) -> Rules:
    """Keep the heaviest among rules with equal conditions: the first, in a tie."""
    best: dict[tuple[Any, ...], dict[str, Any]] = {}
    for rule in sorted(rules, key=lambda rule: -rule["weight"]):
        best.setdefault(tuple(rule["conditions"]), rule)
    return [rule for rule in rules if best[tuple(rule["conditions"])] is rule]


def informative(rules: Rules, labels: np.ndarray, pairs: int) -> Rules:
    """Keep each class's best rule, and those that remove more entropy than it takes to state them.

    A rule splits the rows into matched and not. Its gain is the fall in the entropy of "has the
    rule's class", summed over rows. A condition costs the log of the `pairs` it was chosen from.
    """
    label, support, confidence = (
        np.array([rule[key] for rule in rules]) for key in ("label", "support", "confidence")
    )
    rows, members, hits = len(labels), np.bincount(labels)[label], np.rint(support * confidence)
    gain = _entropy(members, rows) - _entropy(hits, support)
    gain -= _entropy(members - hits, rows - support)
    cost = np.log(pairs) * np.array([len(rule["conditions"]) for rule in rules])
    # A rule that makes its class less likely is informative, but is no evidence for the class.
    speaks_for = hits * rows > members * support
    # The last bit of a logarithm differs between CPUs, and must not break a tie.
    profit = np.where(speaks_for, (gain - cost).round(6), -np.inf)
    keep = profit > 0
    for class_code in np.unique(label[speaks_for]):
        keep[np.where(label == class_code, profit, -np.inf).argmax()] = True
    return [rule for rule, kept in zip(rules, keep, strict=True) if kept]


def _entropy(hits: np.ndarray, rows: np.ndarray | int) -> np.ndarray:
    """The entropy of `hits` among `rows`, times `rows`."""
    return entr(hits) + entr(rows - hits) - entr(rows)
