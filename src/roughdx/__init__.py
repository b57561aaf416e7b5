"""Rough-set and genetic diagnostic models, and the workflow that compares them."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that planning a run does not pay for scikit-learn and numba.
_HOMES = {
    "SNAKEFILE": "provenance.keys",
    "all_reducts": "rough.reducts",
    "greedy_reduct": "rough.reducts",
    "ReductSelector": "rough.selector",
    "BPClassifier": "networks.backprop",
    "GABPClassifier": "networks.ga_bp",
    "BinaryGABPClassifier": "networks.binary_ga_bp",
    "UnionCoreClassifier": "networks.union_core",
    "RuleNetworkClassifier": "networks.rule_network",
    "RoughNeuronClassifier": "networks.rough_neuron",
    "HiddenReductClassifier": "networks.hidden_reduct",
    "GAAUCClassifier": "ranking.ga_auc",
    "RankedPCAClassifier": "ranking.search",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'roughdx' has no attribute {name!r}")
    return getattr(import_module(f"roughdx.{_HOMES[name]}"), name)
