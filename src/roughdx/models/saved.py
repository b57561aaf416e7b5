"""A model fitted on all cases, as an ONNX file with its columns and provenance in the metadata."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from roughdx.data.tables.cases import Conventions
from roughdx.data.tables.marks import is_code
from roughdx.data.tables.new_cases import Schema
from roughdx.errors import RoughdxError

FORMAT = 3
SUFFIX, OLD_SUFFIX = ".onnx", ".skops"
# The checksum is that of the file with this in its place.
_UNSEALED = b'"' + b"?" * 64 + b'"'
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 2**18, 1024


@dataclass(frozen=True)
class About:
    """The metadata. `id` names the id column, and `reliance` has a share for each column.

    `provenance` has the `step` that fitted the model, and the `upstream` steps to the raw file.
    `typical` is the patient that explanations start from, and `read` the columns that can matter.
    `rare` has each column's values that few patients had, which the model reads as missing.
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

    def entries(self) -> dict[str, str]:
        """Each entry is JSON."""
        schema = self.schema
        ends = {"lowest": schema.lowest, "highest": schema.highest}
        values = {"format": FORMAT, "columns": schema.features, "levels": schema.levels}
        values |= {"classes": self.classes, "threshold": self.threshold, "id": self.id}
        values |= {key: [None if np.isnan(x) else x for x in end] for key, end in ends.items()}
        values |= {"conventions": asdict(schema.conventions), "reliance": self.reliance.tolist()}
        values |= {"typical": self.typical.tolist(), "read": self.read.tolist(), "rare": self.rare}
        values["provenance"] = self.provenance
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
        return cls(
            schema, *called, reliance, saved["provenance"], typical, read, saved.get("rare", {})
        )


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
    """The bytes of the file, from an `onnx.ModelProto`."""
    for key, value in (about.entries() | {"sha256": _UNSEALED.decode()}).items():
        graph.metadata_props.add(key=key, value=value)
    before, _, after = graph.SerializeToString().rpartition(_UNSEALED)
    checksum = hashlib.sha256(before + _UNSEALED + after).hexdigest()
    return before + json.dumps(checksum).encode() + after


class SavedModel:
    """Runs with onnxruntime alone: neither scikit-learn nor our estimators are imported."""

    # Blocks of rows are shared among this many. No result depends on it.
    threads = 1

    def __init__(self, content: bytes):
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self.entries: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    @cached_property
    def about(self) -> About:
        return About.parse(self.entries)

    @classmethod
    def load(cls, path: Path) -> "SavedModel":
        content = path.read_bytes()
        try:
            if content.startswith(b"PK"):
                from roughdx.models.format1 import migrated

                content = migrated(content)
            model = cls(content)
            if (version := int(model.entries["format"])) > FORMAT:
                raise RoughdxError(f"{path} has format {version}: upgrade roughdx.")
            before, checksum, after = content.rpartition(model.entries["sha256"].encode())
            if hashlib.sha256(before + _UNSEALED + after).hexdigest() == json.loads(checksum):
                return model
        except RoughdxError:
            raise
        except Exception:  # A damaged or foreign file can fail in any way.
            pass
        raise RoughdxError(
            f"{path} is damaged, or is not a model that roughdx saved. Copy it again, or run "
            "`snakemake --cores all` in its study."
        )

    def run(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probability of each class, and the place of the class that is called."""
        step = int(np.clip(_CELLS_AT_ONCE // X.shape[1], 1, _ROWS_AT_ONCE))
        blocks = (np.ascontiguousarray(X[at : at + step], float) for at in range(0, len(X), step))
        with ThreadPoolExecutor(self.threads) as pool:
            each = pool.map if self.threads > 1 else map
            made = list(each(lambda block: self._session.run(None, {"cases": block}), blocks))
        probabilities, predicted = map(np.concatenate, zip(*made, strict=True))
        return probabilities, predicted
