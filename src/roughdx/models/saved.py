"""A model fitted on all cases, as an ONNX file with its columns and provenance in the metadata."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from roughdx.errors import RoughdxError
from roughdx.models.metadata import FORMAT, About, is_intact

SUFFIX, OLD_SUFFIX = ".onnx", ".skops"
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 2**18, 1024


class SavedModel:
    """A model's ONNX file, opened for prediction without scikit-learn or our estimators."""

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
            if is_intact(content, model.entries["sha256"]):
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

        def run_block(start: int) -> list[np.ndarray]:
            block = np.ascontiguousarray(X[start : start + step], float)
            return self._session.run(None, {"cases": block})

        with ThreadPoolExecutor(self.threads) as pool:
            each = pool.map if self.threads > 1 else map
            outputs = list(each(run_block, range(0, len(X), step)))
        probabilities, predicted = map(np.concatenate, zip(*outputs, strict=True))
        return probabilities, predicted
