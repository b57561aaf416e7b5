"""What params.yaml says about a study's table."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from roughdx.settings import Section, refuse


def _as_typed(value: Any) -> Any:
    """YAML reads `positive: 4` as a number, but it names the text in a cell."""
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_as_typed)]

_SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " "}

IMAGES_ONLY = ("masks", "id_pattern")
TABLE_ONLY = (
    *("label", "id", "columns", "range"),
    *("sheet", "encoding", "delimiter", "decimal", "header"),
    *("missing", "ignore", "categorical", "numeric"),
)


def setting(key: str) -> str:
    """A setting as a message names it, for params.yaml and for the command line."""
    return f"data.{key} (--{key})"


class Data(Section):
    path: str
    url: str | None = Field(None, pattern=r"^https?://")
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    label: Text | None = None
    positive: Text | None = None
    id: Text | None = None
    columns: list[Text] | None = None
    classes: dict[Text, Text] | None = None
    range: list[float] | None = Field(None, min_length=2, max_length=2)
    sheet: Text | None = None
    encoding: Text | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | int | None = None
    missing: list[Text] = Field([])
    ignore: list[Text] = Field([])
    categorical: list[Text] = Field([])
    numeric: list[Text] = Field([])
    masks: bool = True
    id_pattern: str | None = None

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
        if self.id is not None and self.id == self.label:
            raise refuse("id", "should be another column than the label.")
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
