"""Turn a saved model of format 1 into the current format.

Such a file is a skops archive: a zip of one JSON tree and NumPy arrays. Its objects are read as
plain attributes, so no class that it names is imported or built, whichever release made it.
Each is then given the attributes that today's estimator of its kind has, and is exported like one.
"""

import io
import json
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from roughdx.data.tables.cases import Conventions
from roughdx.data.tables.new_cases import Schema
from roughdx.data.tables.spec import EVERY_COLUMN
from roughdx.models.catalog import KINDS
from roughdx.models.export import as_onnx, weighted_sum
from roughdx.models.graph import Value
from roughdx.models.metadata import About, sealed
from roughdx.models.parts import baseline, columns_read, pipelines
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
        label: KINDS[_KIND_OF_CLASS[pipeline.classifier_.made_by]]
        for label, pipeline in pipelines(fitted).items()
    }
    (cleaning,) = (plain(step["params"]) for step in saved["provenance"]["upstream"].values())
    marks = {EVERY_COLUMN: cleaning.get("missing", [])}
    usual = Conventions(cleaning.get("decimal"), marks, has_units=False)
    schema = Schema(saved["features"], saved["levels"], saved["lowest"], saved["highest"], usual)
    threshold = getattr(fitted, "threshold_", None)
    # The file has no training rows to measure reliance on, so the columns read count alike.
    is_read = np.isin(np.arange(width), columns_read(fitted))
    shares = is_read / max(is_read.sum(), 1)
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
    exports |= {label: _forest for label, kind in kinds.items() if kind.name == "random_forest"}
    # A blend of this format is a weighted mean of probabilities.
    blend = weighted_sum if len(kinds) > 1 else None
    return sealed(as_onnx(fitted, exports, width, blend), about)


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
    """An object of the class `name`, with the attributes that today's exports read."""
    is_fitted = "classes_" in state
    match name:
        case "Preparer":
            state["rare_"] = ()
        case "Tree":
            nodes = state["nodes"]
            state |= {"feature": nodes["feature"], "threshold": nodes["threshold"]}
            state |= {"children_left": nodes["left_child"], "children_right": nodes["right_child"]}
            state["value"] = state["values"]
        case "SVC":
            state["n_support_"] = state["_n_support"]
        case "GaussianNB" if is_fitted:
            state |= {"measures_": np.arange(state["theta_"].shape[1]), "findings_": ()}
        case "BinnedBayes" if is_fitted:
            log_shares = state["bayes_"].feature_log_prob_
            state["log_shares_"] = np.hstack(log_shares).T
            state["starts_"] = np.cumsum([0, *(column.shape[1] for column in log_shares[:-1])])
            state["log_prior_"] = state["bayes_"].class_log_prior_
        case "HistGradientBoostingClassifier" if is_fitted:
            state["start_"] = state["_baseline_prediction"].ravel()
            state["trees"] = partial(_boosted_trees, state["_predictors"])
    # No network of this format was a calibrated committee, so none has members.
    return SimpleNamespace(**{"members_": None} | state, made_by=name)


def _forest(fitted: Any, inputs: Value) -> Value:
    """Export scikit-learn's forest, whose trees see their inputs in single precision."""
    classes = len(fitted.classes_)
    trees = (
        (label, (*forks, tree.value[:, 0, label], tree.children_left < 0))
        for tree in (estimator.tree_ for estimator in fitted.estimators_)
        for forks in [(tree.feature, tree.threshold, tree.children_left, tree.children_right)]
        for label in range(classes)
    )
    return inputs.rounded_to_single().trees(trees, classes) / len(fitted.estimators_)


def _boosted_trees(rounds: list[list[Any]]) -> Iterator[tuple[int, list[np.ndarray]]]:
    """scikit-learn's boosted trees, in the form of `BoostedTrees.trees`."""
    fields = ("feature_idx", "num_threshold", "left", "right", "value")
    for trees in rounds:
        for output, tree in enumerate(trees):
            yield output, [*(tree.nodes[field] for field in fields), tree.nodes["is_leaf"] > 0]
