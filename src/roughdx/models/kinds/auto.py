"""A blend of other kinds, weighed inside each training fold. One recipe serves all data."""

from __future__ import annotations

from typing import Any

from roughdx.models.kind import Kind
from roughdx.models.sections import GA, Network

# Above this, shallow trees would miss the interactions that there are enough rows to find.
LONG_TABLE_ROWS = 5_000
_SHORT_TABLE_ROWS = 1_000
# A Cox model also learns from the censored patients, and from when the events came.
_COX_WEIGHT = 0.6


def members(rows: int, calibrated: bool, survival: bool) -> dict[str, dict[str, Any]]:
    """`weight` is where a member's weight starts. The networks take the shared settings.

    A calibrated network gains nothing from a twin with a GA start, but the papers' networks vary
    more.
    """
    networks = ["bp"] if calibrated else ["bp", "ga_bp"]
    trees: dict[str, Any] = {"rounds": 200, "shrinkage": 0.1, "depth": 6, "sample": 0.8}
    if rows <= LONG_TABLE_ROWS:
        shrinkage, depth = (0.08, 2) if rows <= _SHORT_TABLE_ROWS else (0.12, 4)
        trees = {"rounds": 60, "shrinkage": shrinkage, "depth": depth, "sample": 0.5}
    classifiers: dict[str, dict[str, Any]] = {
        **{name: {"kind": name, "weight": 0.65 / len(networks)} for name in networks},
        "boosting": {"kind": "boosting", "weight": 0.35, "levels": 255, **trees},
        # Its log odds are far too large, so it counts only as far as the rows show that it helps.
        "binned_bayes": {"kind": "binned_bayes", "weight": 0.0, "levels": 5},
    }
    if not survival:
        return classifiers
    for recipe in classifiers.values():
        recipe["weight"] *= 1 - _COX_WEIGHT
    return classifiers | {"cox": {"kind": "cox", "weight": _COX_WEIGHT, "splines": "auto"}}


KIND = Kind(
    "auto",
    (Network, GA),
    members=members,
    complexity=8,
    about="A blend of several models, among them a neural network and decision trees.",
)
