"""What params.yaml says about a study's table."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from roughdx.settings import Section, refuse


def _as_typed(value: Any) -> Any:
    """YAML reads `positive: 4` as a number, but it names the text in a cell."""
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_as_typed)]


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
        return self
