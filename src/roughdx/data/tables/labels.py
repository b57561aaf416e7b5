"""From the cells of the label column to classes."""

import numpy as np
import polars as pl

from roughdx.data.tables.cases import ColumnReading
from roughdx.data.tables.marks import codes_in
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import codes_of, levels_of, quoted, value_key
from roughdx.data.tables.yes_no import ticks_as, ticks_in, with_blanks
from roughdx.errors import RoughdxError, choices

MAX_CLASSES = 20


def ticked_label(
    labels: pl.Series, written: pl.Series, spec: Data, confirmed: bool
) -> ColumnReading:
    """Decide how to read a label that is ticked or blank, and refuse it unless `confirmed`.

    A blank may mean "no" or "not known", and only the user can say which.
    """
    if not (ticks_and_blanks := ticks_in(labels, written)):
        return ColumnReading()
    ticks, blanks = ticks_and_blanks
    if not confirmed:
        raise RoughdxError(
            f"{spec.path} needs two classes or more, and the label {labels.name!r} has only "
            f"{quoted(ticks[0])} and blanks. If a blank means no, list {labels.name!r} in "
            f"{setting('keep')}. If it means that nobody knows, the table has one class."
        )
    return ColumnReading(ticks=ticks, blanks=blanks)


def read_labels(labels: pl.Series, written: pl.Series, reading: ColumnReading) -> pl.Series:
    """The labels as text. Where they are ticked or blank, a blank is a class."""
    if not reading.ticks:
        return labels.cast(pl.String)
    return ticks_as(with_blanks(labels, written, reading.ticks, reading.blanks), reading.ticks[0])


def require_classes(labels: pl.Series, spec: Data, confirmed: bool = False) -> None:
    """Refuse a label whose values look like ids, measurements or codes such as -9.

    Class names are published, so they must not be patients' values.
    """
    if spec.classes:
        return
    most = min(MAX_CLASSES, max(4, labels.count() // 2))
    if labels.n_unique() > 100 * MAX_CLASSES or len(levels_of(labels)) > most:
        raise RoughdxError(
            f"{spec.path}, column {labels.name!r}, has too many different values to be classes: "
            f"{labels.drop_nulls().n_unique():,} in {labels.count():,} rows, where the limit is "
            f"{most}. Check {setting('label')}, or merge them with data.classes."
        )
    numbers = labels.cast(pl.Float64, strict=False).to_numpy()
    distinct = np.unique(numbers[np.isfinite(numbers)])
    codes = codes_in(distinct, np.full(len(distinct), 2))
    odd = np.isinf(numbers) | np.isin(numbers, [code for code in codes if not 0 < code < 10])
    if odd.any() and not confirmed:
        cell = labels[int(odd.argmax())]
        raise RoughdxError(
            f"{spec.path}, data row {odd.argmax() + 1}: the label {quoted(cell)} looks like no "
            f"class. To set such rows aside, give {setting('missing')} the mark "
            f"'{labels.name}={cell}'. If it is a class, list {labels.name!r} in {setting('keep')}."
        )


def classes_of(labels: pl.Series, spec: Data, need_positive: bool) -> list[str]:
    """The classes in the order of their names, except that the positive one is last."""
    names = renamed(labels, spec)
    classes = levels_of(names)
    if len(classes) < 2:
        present = f"only {quoted(classes[0])}" if classes else "no row with a label"
        raise RoughdxError(f"{spec.path} needs two classes or more, and has {present}.")
    if spec.positive is None and not (need_positive and len(classes) == 2):
        return classes
    if len(classes) > 2:
        codes = codes_of(names, classes)
        counts = np.bincount(codes.drop_nulls().to_numpy())
        rarest = (codes == counts.argmin()).arg_true()[0] + 1
        listed = ", ".join(f"{quoted(name)} ({n})" for name, n in zip(classes, counts, strict=True))
        raise RoughdxError(
            f"{setting('positive')} is for two classes, and {spec.path} has {len(classes)}: "
            f"{listed}. The rarest is first in data row {rarest}. "
            f"Mend the labels, merge them with data.classes, list one for this column in "
            f"{setting('missing')} as '{labels.name}=LABEL', or leave the setting out. If they "
            f"are how follow-up ended, set {setting('time')} and {setting('competing')}."
        )
    if (positive := class_named(spec.positive, classes, spec)) is None:
        raise RoughdxError(
            f"{setting('positive')} must name the disease. {choices(spec.positive or '', classes)}"
        )
    return sorted(classes, key=lambda name: name == positive)


def class_named(given: str | None, classes: list[str], spec: Data) -> str | None:
    """The class that a setting gives by its name, or by a label that data.classes renames."""
    by_key = {value_key(name): name for name in classes}
    known = {
        value_key(label): by_key.get(value_key(name))
        for label, name in (spec.classes or {}).items()
    }
    return None if given is None else (known | by_key).get(value_key(given))


def class_codes(labels: pl.Series, spec: Data, classes: list[str]) -> pl.Series:
    """Each data row's place in `classes`, and null for a row without a label."""
    return _require_known(renamed(labels, spec), classes, spec, "one of the study's classes")


def renamed(labels: pl.Series, spec: Data) -> pl.Series:
    labels = labels.cast(pl.String)
    if not spec.classes:
        return labels
    codes = _require_known(labels, list(spec.classes), spec, "in data.classes")
    return pl.Series(list(spec.classes.values())).gather(codes)


def _require_known(labels: pl.Series, allowed: list[str], spec: Data, where: str) -> pl.Series:
    codes = codes_of(labels, allowed)
    unknown = codes.is_null() & labels.is_not_null()
    if unknown.any():
        at = unknown.arg_true()[0]
        raise RoughdxError(
            f"{spec.path}, data row {at + 1}: the label {quoted(labels[at])} is not {where}. "
            + choices(labels[at], allowed)
        )
    return codes
