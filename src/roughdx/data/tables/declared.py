"""The columns that a study's settings name."""

from collections.abc import Iterable

from roughdx.data.tables.pairs import whole_name
from roughdx.data.tables.reading import missing_column_advice
from roughdx.data.tables.spec import EVERY_COLUMN, Data, setting
from roughdx.data.tables.spelling import Names, repeated, tidy
from roughdx.errors import RoughdxError, choices


def declared_columns(columns: list[str], spec: Data) -> dict[str, str]:
    """The setting that gives each column its role, for those that have one."""
    if spec.label is None:
        raise RoughdxError(f"{setting('label')} must name the column of diagnoses.")
    names = Names(columns)
    listed = {"label": [spec.label], "id": [spec.id] if spec.id else []}
    listed |= {
        "time": spec.time_columns,
        "ignore": spec.ignore,
        "categorical": spec.categorical,
        "numeric": spec.numeric,
    }
    declared: dict[str, str] = {}
    for key, name in [(role, name) for role in listed for name in listed[role]]:
        column = _require_column(name, key, names, columns, spec)
        if key == "time" and declared.get(column) == key:
            raise RoughdxError(
                f"{setting(key)} names {column!r} twice: give the start and the end."
            )
        # The time is set aside in any case, so to ignore it as well does no harm.
        if declared.setdefault(column, key) != key and (declared[column], key) != (
            "time",
            "ignore",
        ):
            raise _conflict_error(declared[column], key, column)
    for column in (_require_column(name, "keep", names, columns, spec) for name in spec.keep):
        if declared.setdefault(column, "keep") in ("id", "ignore"):
            raise _conflict_error(declared[column], "keep", column)
    return declared


def marks_by_column(columns: list[str], spec: Data) -> dict[str, list[str]]:
    """The user's marks for a missing value, keyed by each column's name as the table spells it."""
    names, marks = Names(columns), dict[str, list[str]]()
    for name, column_marks in spec.marks.items():
        column = (
            name if name == EVERY_COLUMN else _require_column(name, "missing", names, columns, spec)
        )
        marks[column] = [*marks.get(column, ()), *column_marks]
    return marks


def grouping_column(
    name: str, key: str, columns: list[str], spec: Data, features: Iterable[str] = ()
) -> str:
    """The column or feature that a study names under `key`, which is `site` or `subgroups`."""
    names = Names(columns)
    if (column := names.find(name) or Names(features).find(name, by_number=False)) is None:
        raise RoughdxError(f"{key}: {spec.path} has no column {name!r}. {choices(name, columns)}")
    if column == names.find(spec.label):
        raise RoughdxError(
            f"{key}: {column!r} is the label, so each group would hold one class. "
            "Name another column."
        )
    if column in map(names.find, spec.time_columns):
        raise RoughdxError(
            f"{key}: {column!r} gives the follow-up time, which is part of the outcome. "
            "Name another column."
        )
    return column


def _require_column(name: str, key: str, names: Names, columns: list[str], spec: Data) -> str:
    column = names.find(name) or names.find(whole_name(name), by_number=False)
    if column is None:
        raise RoughdxError(
            f"{setting(key)}: {spec.path} has no column {tidy(name)!r}. "
            f"{choices(name, columns)} {missing_column_advice(columns)}".strip()
        )
    if (twin := repeated(column, 2)) in columns and names.find(name, by_number=False):
        raise RoughdxError(
            f"{setting(key)}: in {spec.path}, columns {columns.index(column) + 1} and "
            f"{columns.index(twin) + 1} are both named {column!r}. Give the number of one."
        )
    return column


def _conflict_error(first: str, second: str, column: str) -> RoughdxError:
    return RoughdxError(f"{setting(first)} and {setting(second)} both name the column {column!r}.")
