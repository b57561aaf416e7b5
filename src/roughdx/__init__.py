"""Rough-set and genetic diagnostic models, and the workflow that compares them."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that planning a run does not pay for scikit-learn and numba.
_HOMES = {
    "run_study": "api.running",
    "load": "api.results",
    "Results": "api.results",
    "RoughdxError": "errors",
    "SNAKEFILE": "provenance.keys",
    "all_reducts": "methods.rough.reducts",
    "greedy_reduct": "methods.rough.reducts",
    "ReductSelector": "methods.rough.selector",
    "AutoClassifier": "models.auto_classifier",
    "BPClassifier": "methods.networks.backprop",
    "GABPClassifier": "methods.networks.ga_bp",
    "BinaryGABPClassifier": "methods.networks.binary_ga_bp",
    "UnionCoreClassifier": "methods.networks.union_core",
    "RuleNetworkClassifier": "methods.networks.rule_network",
    "RoughNeuronClassifier": "methods.networks.rough_neuron",
    "HiddenReductClassifier": "methods.networks.hidden_reduct",
    "PointsClassifier": "methods.points.classifier",
    "GAAUCClassifier": "methods.ranking.ga_auc",
    "RankedPCAClassifier": "methods.ranking.search",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'roughdx' has no attribute {name!r}")
    return getattr(import_module(f"roughdx.{_HOMES[name]}"), name)
