"""Refuse an external test set that holds patients of the study."""

import numpy as np
import polars as pl
from scipy.special import pdtrc

from roughdx.data.tables.assemble import group_numbers
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.copies import copies, first_equals
from roughdx.errors import RoughdxError

# Another mix of cases may make chance agreement this many times as common.
CASE_MIX = 3
CHANCE = 1e-6


def require_other_ids(
    study: Cases,
    study_ids: pl.Series,
    cases: Cases,
    external_ids: pl.Series,
    path: str,
    start: str | None = None,
) -> None:
    ids = pl.concat([study_ids, external_ids])
    every = np.arange(len(ids))
    groups = group_numbers(every, ids)
    remedy = (
        " If each site numbers its own patients, put the site in the id, or for a second file "
        "set external.id to false."
    )
    if start is not None:
        remedy = f" These patients have rows both before {start} and from then on."
    firsts = np.unique(groups, return_index=True)[1][groups]
    _refuse("an id", firsts, study, cases, path, remedy)


def require_other_values(study: Cases, cases: Cases, path: str) -> None:
    """Refuse external cases that equal the study's in every value too often for chance."""
    size, both = len(study.y), np.vstack([study.X, cases.X])
    firsts = first_equals(both)
    twins = np.bincount(firsts[:size], minlength=size)
    matched_singles = np.isin(np.flatnonzero(twins == 1), firsts[size:]).sum()
    # Good and Turing: a new row equals one seen once as often as a study's row is one of a pair.
    expected = len(cases.y) * 2 * ((twins == 2).sum() + 1) / size
    if copies(both) is not None or (
        matched_singles and pdtrc(matched_singles - 1, CASE_MIX * expected) < CHANCE
    ):
        _refuse("all their values", firsts, study, cases, path)


def _refuse(
    what: str, firsts: np.ndarray, study: Cases, cases: Cases, path: str, remedy: str = ""
) -> None:
    """Raise an error that lists the external cases that match a case of the study, if any do.

    `firsts` has, for the study's cases and then the external ones, the index of the first match.
    """
    size = len(study.y)
    if len(at := np.flatnonzero(firsts[size:] < size)):
        listed = ", ".join(map(str, cases.rows[at[:50]])) + (", …" if len(at) > 50 else "")
        raise RoughdxError(
            f"External cases share {what} with cases that the models are trained on: "
            f"{len(at):,} in all, in data rows {listed} of {path}. The first is like the study's "
            f"data row {study.rows[firsts[size + at[0]]]}. A patient must be on one side only: "
            f"delete these rows, or empty their labels.{remedy}"
        )
