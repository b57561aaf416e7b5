"""What params.yaml says about a study's table."""

import math
import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    WrapValidator,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from roughdx.data.tables.time_units import parse_horizon
from roughdx.settings import Section, refuse, reported, require_names


def _as_typed(value: Any) -> Any:
    """Turn a number back into text: YAML reads `positive: 4` as a number, but it names a cell."""
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_as_typed)]

# False says that there is none. Python would take the column 0 for False too.
Id = Annotated[
    Literal[False] | str | None, BeforeValidator(lambda id: id if id is False else _as_typed(id))
]

_SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " "}

EVERY_COLUMN = "*"
IMAGES_ONLY = ("masks",)
TIMED_ONLY = ("time", "horizon", "competing")
TABLE_ONLY = (
    *TIMED_ONLY,
    *("label", "id", "columns", "range", "dictionary"),
    *("sheet", "encoding", "delimiter", "decimal", "header"),
    *("missing", "ignore", "categorical", "numeric", "keep"),
)


def setting(key: str) -> str:
    """A setting as a message names it, for params.yaml and for the command line."""
    return f"data.{key} (--{key.replace('_', '-')})"


NO_ID = "data.id to false (--no-id)"


def _time_columns(time: Any) -> Any:
    """Check that `time` names one column or two, with one message where pydantic would give two."""
    columns = [_as_typed(name) for name in (time if isinstance(time, list) else [time])]
    if time is None:
        return None
    if not all(isinstance(name, str) for name in columns) or len(columns) not in (1, 2):
        raise PydanticCustomError("time", "should be a column, or two of dates: [start, end]")
    return columns if len(columns) == 2 else columns[0]


Time = Annotated[str | list[str] | None, BeforeValidator(_time_columns)]


class Saved(Section):
    """The settings that say how a file was saved, such as its sheet, encoding and delimiter."""

    columns: list[Text] | None = None
    sheet: Text | None = None
    encoding: Text | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | int | None = None

    @model_validator(mode="after")
    def _readable(self) -> Self:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise refuse("delimiter", "should be one character, or tab, or space.")
        if self.header is not None and self.header < 0:
            raise refuse("header", "should be true, false or the number of the header's row.")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise refuse("encoding", "should be an encoding, such as utf-8 or gbk.") from None
        return self

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` stands for."""
        return self.delimiter and _SPELT_OUT.get(self.delimiter, self.delimiter)


class Data(Saved):
    path: str
    url: str | None = Field(None, pattern=r"^https?://")
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    label: Text | None = None
    positive: Text | None = None
    time: Time = None
    horizon: float | str | None = None
    competing: list[Text] = Field([])
    id: Id = None
    classes: dict[Text, Text] | None = None
    range: list[float] | None = Field(None, min_length=2, max_length=2)
    missing: list[Text] | dict[Text, list[Text]] = Field([])
    ignore: list[Text] = Field([])
    categorical: list[Text] = Field([])
    numeric: list[Text] = Field([])
    keep: list[Text] = Field([])
    dictionary: str | None = Field(None, min_length=1)
    masks: bool = True
    id_pattern: str | None = None

    @field_validator("missing", mode="before")
    @classmethod
    def _marks_or_mapping(cls, missing: Any) -> Any:
        """Check that `missing` is a list or a mapping, with one message where pydantic would give
        two.
        """
        if isinstance(missing, dict):
            missing = {
                key: column_marks if isinstance(column_marks, list) else [column_marks]
                for key, column_marks in missing.items()
            }
        lists = missing.values() if isinstance(missing, dict) else [missing]
        for marks in lists:
            if not isinstance(marks, list) or not all(
                isinstance(m, str | int | float) for m in marks
            ):
                raise PydanticCustomError("marks", "should be [-9, n.d.] or {sodium: [0]}, say")
        return missing

    @field_validator("horizon", mode="before")
    @classmethod
    def _length_of_time(cls, horizon: Any) -> Any:
        is_text_or_number = type(horizon) in (int, float, str) and horizon != math.inf
        if horizon is not None and not (is_text_or_number and parse_horizon(horizon)):
            wanted = "should be a number above 0, which may have a unit, as in 5 or '5 years'"
            raise PydanticCustomError("horizon", wanted)
        return horizon

    @model_validator(mode="after")
    def _follow_up_is_whole(self) -> Self:
        if self.time is not None and self.horizon is None:
            raise refuse("horizon", "is required with time: by when is the risk wanted?")
        if self.time is None and (self.horizon or self.competing):
            key = "horizon" if self.horizon else "competing"
            raise refuse("time", f"is required with {key}, and names the column of follow-up.")
        return self

    @property
    def time_columns(self) -> list[str]:
        return [self.time] if isinstance(self.time, str) else self.time or []

    @property
    def marks(self) -> dict[str, list[str]]:
        """The marks for a missing cell by column, or under `EVERY_COLUMN`."""
        return self.missing if isinstance(self.missing, dict) else {EVERY_COLUMN: self.missing}

    @model_validator(mode="after")
    def _consistent(self) -> "Data":
        if self.range and self.range[0] >= self.range[1]:
            raise refuse("range", "should be [lowest, highest].")
        if self.url and not self.sha256:
            raise refuse("sha256", "is required with url, so that the download can be checked.")
        try:
            re.compile(self.id_pattern or "")
        except re.error as error:
            raise refuse("id_pattern", f"is not a regular expression: {error}.") from None
        if self.id is False and self.id_pattern:
            raise refuse("id_pattern", "needs an id column, and id is false.")
        if self.id is not None and self.id == self.label:
            raise refuse("id", "should be another column than the label.")
        return self


class Coding(Section):
    """What a dictionary changes in the reading of a column: its levels, or its possible range.

    `answers` has the codes for yes and no, where those are not the usual ones. Only the
    follow-up time has a `unit`, which the horizon shares.
    """

    codes: list[str] = Field([])
    answers: dict[str, bool] = Field({})
    low: float | None = None
    high: float | None = None
    unit: str | None = None


class CodedData(Data):
    """A table's settings with its dictionary's coding, by column, in place of that file's path.

    `site` is the study's, if it has follow-up: censoring may depend on it.
    """

    coding: dict[str, Coding] = Field({})
    site: str | None = None

    @property
    def time_unit(self) -> str | None:
        return next((entry.unit for entry in self.coding.values() if entry.unit), None)


def _as_typed_date(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else _as_typed(value)


def _is_date_or_number(text: str) -> bool:
    try:
        return bool(re.fullmatch(r"-?\d+(\.\d+)?", text)) or str(date.fromisoformat(text)) == text
    except ValueError:
        return False


class External(Saved):
    """A test set: another file, or the rows of the study's file with these `values` in `column`.

    In place of `values`, `from` takes the rows from that date or number on.
    An `id` of false says that the other file's patients cannot be the study's.
    """

    path: str | None = None
    label: Text | None = None
    time: Time = None
    id: Id = None
    column: Text | None = None
    values: list[Text] | None = Field(None, min_length=1)
    start: Annotated[str, BeforeValidator(_as_typed_date)] | None = Field(
        default=None, alias="from"
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.path is None) == (self.column is None):
            raise refuse("path", "give this, or column and values, and not both.")
        if self.start is not None:
            if self.column is None or self.values is not None:
                raise refuse("from", "goes with column, in place of values.")
            if not _is_date_or_number(self.start):
                raise refuse("from", 'should be a date, as in "2021-03-31", or a number.')
        elif (self.column is None) != (self.values is None):
            raise refuse("values", "goes with column, and lists what marks the test rows there.")
        set_keys = (key for key, value in self if value is not None)
        for key in set_keys if self.column else ():
            if key not in ("column", "values", "start"):
                raise refuse(key, "is for a second file, named by path.")
        return self


def _one_or_named(given: Any, _: Any) -> External | dict[str, External] | None:
    """Choose the form by hand, so that an error is about the form that the user meant."""
    sets = given if isinstance(given, dict) else {}
    if not any(isinstance(value, dict | External) for value in sets.values()):
        return None if given is None else External.model_validate(given)
    for name in sets:
        if name in (*External.setting_names(), "threshold"):
            raise refuse(name, "cannot name a set. With several sets, each setting goes under one.")
        try:
            require_names("", [str(name)])
        except PydanticCustomError as refusal:
            raise refuse(str(name), refusal.message()) from None
    return TypeAdapter(dict[str, External]).validate_python(sets)


Externals = Annotated[External | dict[str, External] | None, WrapValidator(_one_or_named)]


def external_sets(external: Externals) -> dict[str, External]:
    """The external sets by name. A study's only set may have the name ""."""
    return {"": external} if isinstance(external, External) else external or {}


def check_data(options: dict[str, Any]) -> Data:
    """Validate a command's options as the settings of a table."""
    with reported(source="--"):
        return Data.model_validate(options)
