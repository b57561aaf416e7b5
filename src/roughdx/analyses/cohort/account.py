"""What became of every record, and how the cases were split."""

import numpy as np
import polars as pl

from roughdx.analyses.cohort.grouping import grouping_in_words
from roughdx.data.tables.account import Account
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import LEVEL
from roughdx.evaluation.outcome import outcome_of
from roughdx.privacy import published_count
from roughdx.provenance.facts import Column, Table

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
    "censored": Column(
        "Censored before the horizon",
        "count",
        "{censored} of {cases} cases. They are kept, but their outcome at the horizon is not "
        "known, so they are in neither class.",
    ),
    "features": Column("Attributes", "count", "Columns that the models may use."),
    "missing": Column(
        "Missing cells", "count", "{missing} attribute cells are empty, in {incomplete} cases."
    ),
    "incomplete": Column(
        "Cases with a missing cell",
        "count",
        "{incomplete} of {cases} cases. They are kept, and filled in from training rows only.",
    ),
    "no_values": Column(
        "Cases with no value at all",
        "count",
        "{no_values} of {cases} cases have only a label. They are kept, and inspect names them.",
    ),
    "groups": Column(
        "Independent groups",
        "count",
        "The {cases} cases form {groups} groups. No grouped split divides a group.",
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
        "{exact_repeat} cases equal an earlier one in attributes, label and any group.",
    ),
    "distinct": Column(
        "Distinct sets of attribute values", "count", "{distinct} among the {cases} cases."
    ),
}


def account_tables(study: str, cases: Cases, account: Account) -> list[Table]:
    """Count the records, the classes and the missing cells, and say how rows were grouped."""
    missing = np.isnan(cases.X).sum(axis=0)
    in_mixed_groups = cases.positions(account.flags.filter("mixed_id")["row"].to_numpy())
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
            "mixed_groups": len(np.unique(cases.groups[in_mixed_groups])),
            "distinct": pl.DataFrame(cases.X, orient="row").n_unique(),
        },
        [],
    )
    classes = Table(
        "classes",
        {
            "name": Column("Class", "name"),
            "role": Column("Role", "name"),
            "cases": Column("Cases", "count", class_definition(cases)),
        },
    )
    roles = ["negative", "positive"] if outcome_of(cases).is_binary else [None] * len(cases.classes)
    for label, (name, role) in enumerate(zip(cases.classes, roles, strict=True)):
        cells = {"name": name, "role": role, "cases": (cases.observed == label).sum()}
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
    grouping = Table(
        "grouping",
        {
            "text": Column(
                "How rows were grouped", "text", "From the settings and the table itself."
            ),
            "copies": Column(
                "Copies",
                "text",
                "Chance cannot explain the exact repeats, and they are a twentieth of the cases "
                "or more.",
            ),
        },
    )
    description = grouping_in_words(account.grouping, account.flags["shared_id"].any())
    has_copies = account.grouping.by == "equal rows" or account.grouping.copies
    has_many_copies = has_copies and account.flags["exact_repeat"].sum() >= len(cases.y) / 20
    copies = "copies of other cases" if has_many_copies else None
    grouping.add(f"{study}.data.grouping", {"text": description, "copies": copies}, [])
    return [counts, grouping, classes, gaps, remarks_table(study, account, cases.groups)]


def class_definition(cases: Cases, whose: str = "Cases") -> str:
    if cases.follow_up is None:
        return f"{whose} labelled {{name}}."
    return (
        f"{whose} whose outcome at the horizon is known to be {{name}}. A competing event counts "
        "as no event, and those censored earlier are in neither class."
    )


def remarks_table(study: str, account: Account, patients: np.ndarray) -> Table:
    """List the columns that were set aside, or whose values or reading call for a remark."""
    table = Table(
        "remarks",
        {
            "name": Column("Column", "name"),
            "role": Column("Role", "name"),
            "reason": Column("Why", "name"),
            "unit": Column("Unit", "name"),
            "censored": Column("Censored values", "count", "Values of {name} read as their bound."),
            "coded": Column(
                "Codes read as missing",
                "count",
                "Cells of {name} with a code for no value, far outside the other values.",
            ),
            "odd_zeros": Column(
                "Doubtful zeros",
                "count",
                "Zeros that lie far below the other values of {name}. They were used as they are.",
            ),
            "outliers": Column(
                "Wild outliers",
                "count",
                "Values far apart from the others of {name}. They were used as they are.",
            ),
            "warning": Column("Warning", "text", "{name} alone tells the label all but perfectly."),
            "suspect": Column(
                "Kept on request", "text", "Why {name} may be known only after the outcome."
            ),
            "gaps": Column(
                "Missing cells",
                "text",
                "The classes differ by ten points or more, and beyond chance, in how often {name} "
                "is missing.",
            ),
        },
    )
    for place, column in enumerate(account.columns, 1):
        remarks = {
            "censored": published_count(column.censored, patients),
            "coded": column.coded,
            "odd_zeros": published_count(column.odd_zeros, patients),
            "unit": column.unit,
            "outliers": published_count(len(column.outliers), patients),
            "warning": "gives the label away" if column.gives_away else None,
            "suspect": column.suspect,
            "gaps": "being missing predicts the label" if column.gaps_predict else None,
        }
        if column.role in ("id", "set aside") or column.reason or any(remarks.values()):
            cells = {"name": column.name, "role": column.role, "reason": column.reason} | remarks
            table.add(
                f"{study}.data.column.{place}",
                {name: value or None for name, value in cells.items()},
                [],
            )
    return table


def about_table(study: str, title: str | None, label: str | None) -> Table:
    """State the study's title and its outcome, whose column is `label`."""
    table = Table("about", {"title": Column("Title", "name"), "outcome": Column("Outcome", "name")})
    table.add(f"{study}.data.about", {"title": title, "outcome": label or "the class"}, ["cases"])
    return table


def design_table(study: str, scheme: str, splits: pl.DataFrame) -> Table:
    """Count the repeats, folds and cases of a way of splitting, such as "cv" or "holdout"."""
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
