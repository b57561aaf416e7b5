"""Turn a saved model of format 1 into the current format.

Such a file is a skops archive: a zip of one JSON tree and NumPy arrays. Its objects are read as
plain attributes, so no class that it names is imported or built, whichever release made it.
"""

import io
import json
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from roughdx.data.tables.cases import Conventions
from roughdx.data.tables.new_cases import Schema
from roughdx.data.tables.spec import EVERY_COLUMN
from roughdx.models.catalog import KINDS
from roughdx.models.export import as_onnx
from roughdx.models.parts import pipelines
from roughdx.models.saved import About, sealed
from roughdx.models.saving import baseline, reliance
from roughdx.settings import plain

_KIND_OF_CLASS = {
    "BPClassifier": "bp",
    "GABPClassifier": "ga_bp",
    "BinaryGABPClassifier": "binary_ga_bp",
    "UnionCoreClassifier": "union_core",
    "RuleNetworkClassifier": "rule_network",
    "RoughNeuronClassifier": "rough_neuron",
    "HiddenReductClassifier": "hidden_reduct",
    "GAAUCClassifier": "ga_auc",
    "CalibratedSvm": "svm",
    "LogisticRegression": "logistic",
    "GaussianNB": "naive_bayes",
    "RandomForestClassifier": "random_forest",
    "BinnedBayes": "binned_bayes",
    "HistGradientBoostingClassifier": "boosting",
}


def migrated(content: bytes) -> bytes:
    with ZipFile(io.BytesIO(content)) as archive:
        saved = _read(json.loads(archive.read("schema.json")), archive)
    fitted, width = saved["estimator"], len(saved["features"])
    kinds = {
        label: KINDS[_KIND_OF_CLASS[one.classifier_.made_by]]
        for label, one in pipelines(fitted).items()
    }
    (cleaning,) = (plain(step["params"]) for step in saved["provenance"]["upstream"].values())
    marks = {EVERY_COLUMN: cleaning.get("missing", [])}
    usual = Conventions(cleaning.get("decimal"), marks, has_units=False)
    schema = Schema(saved["features"], saved["levels"], saved["lowest"], saved["highest"], usual)
    threshold, shares = getattr(fitted, "threshold_", None), reliance(fitted, None, width)
    about = About(
        schema,
        saved["classes"],
        threshold,
        saved["id"],
        shares,
        saved["provenance"],
        rare={},
        **baseline(fitted),
    )
    exports = {label: kind.export for label, kind in kinds.items() if kind.export}
    return sealed(as_onnx(fitted, exports, width), about)


def _read(node: dict[str, Any], archive: ZipFile) -> Any:
    """What no prediction needs, such as a loss or a random generator, is read as None."""
    content = node.get("content")
    match node["__loader__"], content:
        case "JsonNode", str():
            return json.loads(content)
        case "NdArrayNode", None:
            return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)[()]
        case (("ListNode" | "TupleNode"), list()):
            return [_read(part, archive) for part in content]
        case "DictNode", dict():
            return {key: _read(part, archive) for key, part in content.items()}
        case (("ObjectNode" | "TreeNode"), dict()):
            state = _read(content, archive)
            return _standing_in(node["__class__"], state if isinstance(state, dict) else {})
    return None


def _standing_in(name: str, state: dict[str, Any]) -> SimpleNamespace:
    """With the public attributes that scikit-learn derives from what it stores."""
    if name == "Tree":
        nodes = state["nodes"]
        state |= {"feature": nodes["feature"], "threshold": nodes["threshold"]}
        state |= {"children_left": nodes["left_child"], "children_right": nodes["right_child"]}
        state["value"] = state["values"]
    if name == "SVC":
        state["n_support_"] = state["_n_support"]
    return SimpleNamespace(**state, made_by=name)
