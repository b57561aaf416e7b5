"""What became of every record, and how the cases were split."""

import numpy as np
import polars as pl

from roughdx.evaluation.comparison import LEVEL
from roughdx.provenance.facts import Column, Table
from roughdx.tables.assemble import Account
from roughdx.tables.cases import Cases

COUNTS = {
    "records": Column("Records in the file", "count", "Data rows of the raw file."),
    "unlabelled": Column(
        "Set aside: no label", "count", "{unlabelled} of {records} records have no label."
    ),
    "failed": Column(
        "Set aside: not measured", "count", "{failed} of {records} images could not be measured."
    ),
    "external": Column(
        "Kept for the external test", "count", "{external} of {records} records; no fit sees them."
    ),
    "cases": Column("Cases studied", "count", "{cases} of {records} records are used."),
    "features": Column("Attributes", "count", "Columns that the models may use."),
    "missing": Column(
        "Missing cells", "count", "{missing} attribute cells are empty, in {incomplete} cases."
    ),
    "incomplete": Column(
        "Cases with a missing cell",
        "count",
        "{incomplete} of {cases} cases. They are kept, and filled in from training rows only.",
    ),
    "groups": Column(
        "Independent groups",
        "count",
        "The {cases} cases form {groups} groups. Cases with the same id are one group, and no "
        "grouped split divides a group.",
    ),
    "shared_id": Column(
        "Cases that share a group", "count", "{shared_id} of {cases} cases are not alone in theirs."
    ),
    "mixed_groups": Column(
        "Groups with more than one label",
        "count",
        "{mixed_groups} of {groups} groups; all are kept.",
    ),
    "exact_repeat": Column(
        "Exact repeats, kept",
        "count",
        "{exact_repeat} cases equal an earlier one in id, attributes and label.",
    ),
    "distinct": Column(
        "Distinct sets of attribute values", "count", "{distinct} among the {cases} cases."
    ),
}


def account_tables(study: str, cases: Cases, account: Account) -> list[Table]:
    missing = np.isnan(cases.X).sum(axis=0)
    mixed = cases.positions(account.flags.filter("mixed_id")["row"].to_numpy())
    counts = Table("account", COUNTS)
    counts.add(
        f"{study}.data",
        account.flags.sum().row(0, named=True)
        | {
            "records": len(account.flags),
            "cases": len(cases.y),
            "features": len(cases.features),
            "missing": missing.sum(),
            "groups": len(np.unique(cases.groups)),
            "mixed_groups": len(np.unique(cases.groups[mixed])),
            "distinct": pl.DataFrame(cases.X, orient="row").n_unique(),
        },
        [],
    )
    classes = Table(
        "classes",
        {
            "name": Column("Class", "name"),
            "role": Column("Role", "name"),
            "cases": Column("Cases", "count", "Cases labelled {name}."),
        },
    )
    roles = ["negative", "positive"] if len(cases.classes) == 2 else [None] * len(cases.classes)
    for label, (name, role) in enumerate(zip(cases.classes, roles, strict=True)):
        cells = {"name": name, "role": role, "cases": (cases.y == label).sum()}
        classes.add(f"{study}.data.class.{label + 1}", cells, [])
    gaps = Table(
        "gaps",
        {
            "name": Column("Attribute", "name"),
            "missing": Column("Missing cells", "count", "Cases with no value for {name}."),
        },
    )
    for column in np.argsort(-missing, kind="stable")[: np.count_nonzero(missing)]:
        cells = {"name": cases.features[column], "missing": missing[column]}
        gaps.add(f"{study}.data.attribute.{column + 1}", cells, [])
    return [counts, classes, gaps, remarks_table(study, account)]


def remarks_table(study: str, account: Account) -> Table:
    """The columns that a reader should know something about."""
    table = Table(
        "remarks",
        {
            "name": Column("Column", "name"),
            "role": Column("Role", "name"),
            "reason": Column("Why", "name"),
            "censored": Column("Censored values", "count", "Values of {name} read as their bound."),
            "warning": Column("Warning", "text", "{name} alone tells the label all but perfectly."),
        },
    )
    for place, column in enumerate(account.columns, 1):
        if column.role in ("id", "set aside") or column.censored or column.gives_away:
            cells = {
                key: getattr(column, key) or None for key in ("name", "role", "reason", "censored")
            }
            cells["warning"] = "gives the label away" if column.gives_away else None
            table.add(f"{study}.data.column.{place}", cells, [])
    return table


def design_table(study: str, scheme: str, splits: pl.DataFrame) -> Table:
    table = Table(
        f"{scheme}_design",
        {
            "repeats": Column("Repeats", "count", "Times that the cases were split afresh."),
            "folds": Column("Folds", "count", "Test sets in each repeat."),
            "cases": Column("Cases", "count", "Cases that each repeat uses."),
            "tested": Column("Test cases", "count", "{tested} of {cases} in the first repeat."),
            "level": Column("Confidence level", "percent0", "The level of every interval."),
        },
    )
    first = splits.filter(repeat=1)
    cells = {
        "repeats": splits["repeat"].max(),
        "folds": splits["fold"].max(),
        "cases": len(first),
        "tested": (first["fold"] > 0).sum(),
        "level": LEVEL,
    }
    table.add(f"{study}.design.{scheme}", cells, ["cases"])
    return table
