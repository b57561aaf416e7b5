"""Files whose columns have types: Parquet, SPSS, Stata and SAS."""

import codecs
import re
from pathlib import Path
from typing import Any

import polars as pl

from roughdx.data.tables.grid import require_size, trimmed
from roughdx.data.tables.header import with_column_names
from roughdx.data.tables.signatures import format_of
from roughdx.data.tables.spec import Data, setting
from roughdx.data.tables.spelling import Names
from roughdx.errors import RoughdxError

PACKAGES = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_ICONV = {
    "utf-8-sig": "UTF-8",
    "shift_jis": "SHIFT_JIS",
    "mac-roman": "MACINTOSH",
    "mac-cyrillic": "MACCYRILLIC",
    "big5hkscs": "BIG5-HKSCS",
}
_ENCODING_FAULT = re.compile("encoding|character set")


def read_parquet(spec: Data) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(Path(spec.path).resolve(), glob=False)
        rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        require_size(spec.path, rows * width, width)
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise RoughdxError(f"{spec.path} cannot be read as Parquet. Is it cut short?") from None
    return _as_table(table.get_columns(), spec)


def read_statistical(spec: Data, form: str) -> pl.DataFrame:
    """Read an SPSS, Stata or SAS file, with null for the values that it declares missing."""
    metadata = _read_stat(spec, form, metadataonly=True)[1]
    require_size(
        spec.path, (metadata.number_rows or 0) * metadata.number_columns, metadata.number_columns
    )
    table, metadata = _read_stat(spec, form)
    require_size(spec.path, table.height * table.width, table.width)
    names = Names(table.columns)
    numeric = set(map(names.find, spec.numeric))
    # Settings name classes by their numbers, unless every one of them has a label.
    exact = {names.find(spec.label), names.find(spec.id or None)}
    columns = []
    for column in map(_narrowed, table):
        labels = (
            {} if column.name in numeric else metadata.variable_value_labels.get(column.name, {})
        )
        measure = "scale" if column.name in exact else metadata.variable_measure.get(column.name)
        columns.append(_labelled(column, labels, measure))
    return _as_table(columns, spec)


def value_labels(spec: Data) -> dict[str, dict[str, str]]:
    """What an SPSS, Stata or SAS file calls each code, by column. Other files have no labels."""
    if (form := format_of(Path(spec.path))) not in PACKAGES:
        return {}
    by_column = _read_stat(spec, form, metadataonly=True)[1].variable_value_labels
    return {
        column: {str(code).removesuffix(".0"): label for code, label in labels.items()}
        for column, labels in by_column.items()
    }


def variable_labels(spec: Data) -> dict[str, str | None]:
    """What an SPSS, Stata or SAS file calls each column. Other files have no labels."""
    if (form := format_of(Path(spec.path))) not in PACKAGES:
        return {}
    return _read_stat(spec, form, metadataonly=True)[1].column_names_to_labels


def partly_labelled(spec: Data, table: pl.DataFrame) -> list[str]:
    """The categories of a table that mix value labels with the numbers that have none."""
    labels, mixed = value_labels(spec), []
    for column in (column for column in table.select(pl.col(pl.String)) if column.name in labels):
        is_label = column.is_in([label.strip() for label in labels[column.name].values()])
        if is_label.any() and not is_label.all():
            mixed.append(column.name)
    return mixed


def _read_stat(spec: Data, form: str, **options: Any) -> tuple[pl.DataFrame, Any]:
    import pyreadstat

    if spec.encoding and form != "por":  # A portable file carries its own table of characters.
        options["encoding"] = _iconv_name(spec.encoding)
    try:
        return getattr(pyreadstat, f"read_{form}")(spec.path, output_format="polars", **options)
    except Exception as error:  # A damaged file can fail in any way.
        fault = f"{spec.path} cannot be read as {PACKAGES[form]} data"
        if not isinstance(error, UnicodeError) and not _ENCODING_FAULT.search(str(error)):
            raise RoughdxError(f"{fault}: {error}. Is it cut short?") from None
        if form == "por":
            raise RoughdxError(f"{fault}: its text cannot be decoded. Save it as sav.") from None
        raise RoughdxError(
            f"{fault} in {spec.encoding or 'the encoding that it states or implies'}. "
            f"Set {setting('encoding')} to that of its text, such as cp1252 or gbk."
        ) from None


def _iconv_name(encoding: str) -> str:
    """Translate Python's name of an encoding for iconv, with which ReadStat decodes.

    >>> _iconv_name("latin-1"), _iconv_name("euc_kr"), _iconv_name("sjis")
    ('ISO-8859-1', 'EUC-KR', 'SHIFT_JIS')
    """
    name = codecs.lookup(encoding).name
    return _ICONV.get(name, name.upper().replace("_", "-").replace("ISO", "ISO-"))


def _narrowed(column: pl.Series) -> pl.Series:
    """Restore a float column's narrower type: statistical packages store the id 7 as 7.0."""
    if not column.dtype.is_float():
        return column
    column = column.fill_nan(None)
    whole = column.cast(pl.Int64, strict=False)
    if whole.eq_missing(column).all():
        return whole
    # Stata's default type has 32 bits, and ReadStat widens its 0.1 to 0.10000000149.
    narrow = column.cast(pl.Float32)
    return narrow if narrow.cast(pl.Float64).equals(column) else column


def _labelled(column: pl.Series, labels: dict[Any, str], measure: str | None) -> pl.Series:
    """Replace values by their labels, unless only a few have one, such as the ends of a scale."""
    present = column.drop_nulls().unique().to_list() if labels else []
    unlabelled = sum(value not in labels for value in present)
    allowed = {"nominal": len(labels), "scale": 0}.get(measure or "", len(labels) // 3)
    if unlabelled == len(present) or unlabelled > allowed:
        return column
    names = {value: labels.get(value, str(value)) for value in present}
    return column.replace_strict(names, default=None)


def _as_table(columns: list[pl.Series], spec: Data) -> pl.DataFrame:
    if not columns or columns[0].is_empty():
        raise RoughdxError(f"{spec.path} has no data rows.")
    return with_column_names(
        pl.DataFrame([_as_number_or_text(column, spec) for column in columns]),
        [c.name for c in columns],
    )


def _as_number_or_text(column: pl.Series, spec: Data) -> pl.Series:
    if column.dtype.is_integer():
        return column
    if column.dtype == pl.Float64:
        return column.fill_nan(None) if column.is_nan().any() else column
    if isinstance(column.dtype, pl.Decimal) and (column == column.floor()).all():
        return column.cast(pl.Int128)  # A float would lose the last digits of a long id.
    if column.dtype.is_numeric():  # Through text, so that a 32-bit 0.1 stays 0.1.
        return column.cast(pl.String).cast(pl.Float64).fill_nan(None)
    try:
        return trimmed(column.cast(pl.String))
    except pl.exceptions.PolarsError:
        raise RoughdxError(
            f"{spec.path}, column {column.name!r}: its type, {column.dtype}, is neither number "
            "nor text. Save the table without it."
        ) from None
