"""What a saved model's file says about itself, and the checksum that seals it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from roughdx.data.tables.cases import Conventions
from roughdx.data.tables.marks import is_code
from roughdx.data.tables.new_cases import Schema

FORMAT = 3
# The checksum is that of the file with this in its place.
_UNSEALED = b'"' + b"?" * 64 + b'"'


@dataclass(frozen=True)
class About:
    """The metadata. `id` names the id column, and `reliance` has a share for each column.

    `provenance` has the `step` that fitted the model, and the `upstream` steps to the raw file.
    `typical` is the patient that explanations start from, and `read` the columns that can matter.
    `rare` has each column's values that few patients had, which the model reads as missing.
    `logged` names the columns with a stated logarithm, and `usual` has the range of each number
    that the model reads, as the calculators state it. `follow_up` says what a risk is of, if
    the study had follow-up: its `horizon`, `unit`, `time` column and `competing` labels.
    `development` has each cross-validated figure with its interval, and `distributions` a coarse
    record of each column. Older files have neither.
    """

    schema: Schema
    classes: list[str]
    threshold: float | None
    id: str | None
    reliance: np.ndarray
    provenance: dict[str, Any]
    typical: np.ndarray
    read: np.ndarray
    rare: dict[str, list[float]] = field(default_factory=dict)
    logged: list[str] = field(default_factory=list)
    usual: dict[str, list[float]] = field(default_factory=dict)
    follow_up: dict[str, Any] | None = None
    development: dict[str, list[float]] = field(default_factory=dict)
    distributions: dict[str, dict[str, Any]] = field(default_factory=dict)

    def entries(self) -> dict[str, str]:
        """The entries of the ONNX file's metadata, each written as JSON."""
        schema = self.schema
        ends = {"lowest": schema.lowest, "highest": schema.highest}
        values = {"format": FORMAT, "columns": schema.features, "levels": schema.levels}
        values |= {"classes": self.classes, "threshold": self.threshold, "id": self.id}
        values |= {key: [None if np.isnan(x) else x for x in end] for key, end in ends.items()}
        values |= {"conventions": asdict(schema.conventions), "reliance": self.reliance.tolist()}
        values |= {"typical": self.typical.tolist(), "read": self.read.tolist(), "rare": self.rare}
        values |= {"logged": self.logged, "usual": self.usual, "provenance": self.provenance}
        values |= {"development": self.development, "distributions": self.distributions}
        values |= {"follow_up": self.follow_up} if self.follow_up else {}
        return {key: json.dumps(value, allow_nan=False) for key, value in values.items()}

    @classmethod
    def parse(cls, entries: dict[str, str]) -> "About":
        saved = {key: json.loads(text) for key, text in entries.items()}
        lowest, highest, reliance = (
            np.array(saved[key], float) for key in ("lowest", "highest", "reliance")
        )
        if saved["format"] == 2:
            saved["conventions"] = _codes_by_column(saved, lowest, highest)
        conventions = Conventions.parse(saved["conventions"])
        schema = Schema(saved["columns"], saved["levels"], lowest, highest, conventions)
        # Without a typical patient, an explanation starts from one of whom nothing is known.
        typical = np.array(saved.get("typical", [None] * len(reliance)), float)
        read = np.array(saved.get("read", range(len(reliance))), int)
        called = saved["classes"], saved["threshold"], saved["id"]
        keys = ("rare", "logged", "usual", "follow_up", "development", "distributions")
        optional = {key: saved[key] for key in keys if key in saved}
        return cls(schema, *called, reliance, saved["provenance"], typical, read, **optional)


def _codes_by_column(
    saved: dict[str, Any], lowest: np.ndarray, highest: np.ndarray
) -> dict[str, Any]:
    """Format 2 has one list of codes. Each applies wherever it lies far outside the range."""
    conventions = dict(saved["conventions"])
    codes = conventions.pop("codes")
    columns = {
        name: {"codes": [code for code in codes if is_code(code, low, high)]}
        for name, low, high in zip(saved["columns"], lowest, highest, strict=True)
    }
    return conventions | {"columns": columns, "has_units": False}


def sealed(graph: Any, about: About) -> bytes:
    """Add the metadata and a checksum to an `onnx.ModelProto`, and return the file's bytes."""
    for key, value in (about.entries() | {"sha256": _UNSEALED.decode()}).items():
        graph.metadata_props.add(key=key, value=value)
    before, _, after = graph.SerializeToString().rpartition(_UNSEALED)
    checksum = hashlib.sha256(before + _UNSEALED + after).hexdigest()
    return before + json.dumps(checksum).encode() + after


def is_intact(content: bytes, recorded_checksum: str) -> bool:
    """Whether a file's bytes still match the `sha256` entry that `sealed` gave it."""
    before, checksum, after = content.rpartition(recorded_checksum.encode())
    return hashlib.sha256(before + _UNSEALED + after).hexdigest() == json.loads(checksum)
