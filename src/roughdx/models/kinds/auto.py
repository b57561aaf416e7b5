"""A blend of other kinds, weighed inside each training fold. One recipe serves all data."""

from __future__ import annotations

from typing import Any

from roughdx.models.kind import Kind
from roughdx.models.sections import GA, Network

# Above this SVMs are too slow, and shallow trees would miss the interactions that they find.
LONG_TABLE_ROWS = 5_000


def members(rows: int) -> dict[str, dict[str, Any]]:
    """The networks take the shared settings."""
    svms: dict[str, Any] = {
        "svm": {"kind": "svm"},
        "svm_wide": {"kind": "svm", "c": 10.0, "width": 3.0},
    }
    deep = {"boosting_deep": {"kind": "boosting", "rounds": 200, "depth": 6}}
    return {
        "bp": {"kind": "bp"},
        "ga_bp": {"kind": "ga_bp"},
        "logistic": {"kind": "logistic"},
        "logistic_loose": {"kind": "logistic", "c": 100.0},
        **(svms if rows <= LONG_TABLE_ROWS else {}),
        "naive_bayes": {"kind": "naive_bayes"},
        "binned_bayes": {"kind": "binned_bayes"},
        "boosting": {"kind": "boosting"},
        **(deep if rows > LONG_TABLE_ROWS else {}),
    }


KIND = Kind("Auto", (Network, GA), members=members)
