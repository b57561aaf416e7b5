"""A model fitted on all cases, as a file that holds data and no code."""

import warnings
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import skops.io

from roughdx.config import plain
from roughdx.errors import RoughdxError
from roughdx.reliance import reliance
from roughdx.tables.cases import Cases, Conventions
from roughdx.tables.new_cases import Schema
from roughdx.tables.spec import EVERY_COLUMN

FORMAT = 1
SUFFIX = ".skops"
# Beside what skops trusts of NumPy and scikit-learn, loading builds these types and no others.
TRUSTED = [
    "roughdx.baselines.CalibratedSvm",
    "roughdx.binned_bayes.BinnedBayes",
    "roughdx.diagnoser.Diagnoser",
    "roughdx.evaluation.nested.Nested",
    "roughdx.networks.backprop.BPClassifier",
    "roughdx.networks.binary_ga_bp.BinaryGABPClassifier",
    "roughdx.networks.ga_bp.GABPClassifier",
    "roughdx.networks.hidden_reduct.HiddenReductClassifier",
    "roughdx.networks.rough_neuron.RoughNeuronClassifier",
    "roughdx.networks.rule_network.RuleNetworkClassifier",
    "roughdx.networks.union_core.UnionCoreClassifier",
    "roughdx.preparation.Preparer",
    "roughdx.ranking.ga_auc.GAAUCClassifier",
    "roughdx.rough.selector.ReductSelector",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
]


@dataclass(frozen=True)
class SavedModel:
    """`id` names the id column. `lowest` and `highest` are each attribute's range in training.

    `provenance` has the `step` that fitted the model, and the `upstream` steps to the raw file.
    It may have the study's `conventions`, and the model's `reliance` on each attribute.
    """

    estimator: Any
    features: list[str]
    levels: list[list[str] | None]
    classes: list[str]
    id: str | None
    lowest: np.ndarray
    highest: np.ndarray
    provenance: dict[str, Any]

    @classmethod
    def of(
        cls, estimator: Any, cases: Cases, order: dict[str, Any], upstream: dict[str, Any]
    ) -> "SavedModel":
        ends = np.fmin.reduce(cases.X), np.fmax.reduce(cases.X)
        provenance: dict[str, Any] = {"step": order, "upstream": upstream}
        provenance["conventions"] = asdict(cases.conventions)
        provenance["reliance"] = reliance(estimator, cases.X, len(cases.features))
        return cls(
            estimator, cases.features, cases.levels, cases.classes, cases.id, *ends, provenance
        )

    @property
    def cleaning(self) -> dict[str, Any]:
        """The study's settings for its table."""
        (step,) = self.provenance["upstream"].values()
        return plain(step["params"])

    @property
    def schema(self) -> Schema:
        marks = {EVERY_COLUMN: self.cleaning.get("missing", [])}
        stated = {"decimal": self.cleaning.get("decimal"), "marks": marks}
        usual = Conventions(**self.provenance.get("conventions", stated))
        return Schema(self.features, self.levels, self.lowest, self.highest, usual)

    @property
    def reliance(self) -> np.ndarray:
        if "reliance" in self.provenance:
            return self.provenance["reliance"]
        return reliance(self.estimator, None, len(self.features))

    def save(self, path: Path) -> None:
        skops.io.dump({"format": FORMAT, **vars(self)}, path, compression=zipfile.ZIP_DEFLATED)

    @classmethod
    def load(cls, path: Path) -> "SavedModel":
        content = path.read_bytes()
        try:
            # Whether this release reads it is for `format` to say, and is tested.
            with warnings.catch_warnings(action="ignore"):
                saved = skops.io.loads(content, trusted=TRUSTED)
            version = saved.pop("format")
            if version <= FORMAT:
                return cls(**saved)
        except Exception as error:  # A damaged or foreign file can fail in any way.
            raise RoughdxError(
                f"{path} is not a model that this roughdx can load: {error}"
            ) from None
        raise RoughdxError(f"{path} has format {version}: upgrade roughdx.")
