"""The kinds of model that params.yaml can name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from roughdx import settings as s


@dataclass(frozen=True)
class Kind:
    """`maker` is imported on use, so that planning a run needs no scikit-learn.

    `unused` names the settings of its sections that it does not take. `form` is how it wants its
    inputs: see `Preparer`. A kind with `members` is a blend of those, and has no maker.
    """

    title: str
    maker: str
    sections: tuple[type[s.Section], ...]
    unused: tuple[str, ...] = ()
    form: str = "scaled"
    members: Mapping[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        fields = (key for section in self.sections for key in section.model_fields)
        return [key for key in fields if key not in self.unused]

    @property
    def is_network(self) -> bool:
        return s.Network in self.sections and not self.members

    def build(self, settings: Mapping[str, Any]) -> Any:
        return resolve_name(f"roughdx.{self.maker}")(**{key: settings[key] for key in self.keys})


_NO_SEARCH = ("trainer", "search", "search_population", "search_generations")
# One recipe for all data. The networks take the shared settings.
_AUTO: dict[str, dict[str, Any]] = {
    "bp": {"kind": "bp"},
    "ga_bp": {"kind": "ga_bp"},
    "logistic": {"kind": "logistic", "c": 1.0},
    "logistic_loose": {"kind": "logistic", "c": 100.0},
    "svm": {"kind": "svm", "c": 1.0, "width": 1.0},
    "svm_wide": {"kind": "svm", "c": 10.0, "width": 3.0},
    "naive_bayes": {"kind": "naive_bayes", "smoothing": 1e-9},
    "binned_bayes": {"kind": "binned_bayes", "levels": 10, "pseudocount": 1.0},
    "boosting": {"kind": "boosting", "rounds": 50, "shrinkage": 0.15, "depth": 3, "leaf": 10},
    "boosting_deep": {"kind": "boosting", "rounds": 200, "shrinkage": 0.15, "depth": 6, "leaf": 10},
}
# On a long table SVMs are too slow, and shallow trees miss the interactions that they would find.
SHORT_TABLES_ONLY, LONG_TABLES_ONLY = ("svm", "svm_wide"), ("boosting_deep",)
KINDS = {
    "bp": Kind("BP", "networks.backprop:BPClassifier", (s.Network,)),
    "ga_bp": Kind("GA-BP", "networks.ga_bp:GABPClassifier", (s.Network, s.GA)),
    "binary_ga_bp": Kind(
        "Binary GA-BP",
        "networks.binary_ga_bp:BinaryGABPClassifier",
        (s.Network, s.GA, s.BinaryCoding),
    ),
    "union_core": Kind(
        "Union and core",
        "networks.union_core:UnionCoreClassifier",
        (s.Network, s.Reduct),
        unused=_NO_SEARCH,
        form="raw",
    ),
    "rule_network": Kind(
        "Rule network",
        "networks.rule_network:RuleNetworkClassifier",
        (s.Network, s.Reduct, s.RuleNetwork),
        unused=("hidden", *_NO_SEARCH),
        form="raw",
    ),
    "rough_neuron": Kind(
        "Rough neurons",
        "networks.rough_neuron:RoughNeuronClassifier",
        (s.Network, s.RoughNeuron),
        unused=("trainer",),
        form="gaps",
    ),
    "hidden_reduct": Kind(
        "Hidden reduct",
        "networks.hidden_reduct:HiddenReductClassifier",
        (s.Network, s.Reduct, s.HiddenReduct),
        unused=("discretisation", *_NO_SEARCH),
    ),
    "ga_auc": Kind("GA/AUC", "ranking.ga_auc:GAAUCClassifier", (s.GA,)),
    "svm": Kind("SVM", "baselines:svm", (s.Svm,)),
    "logistic": Kind("Logistic regression", "baselines:logistic", (s.Logistic,)),
    "naive_bayes": Kind("Naive Bayes", "baselines:naive_bayes", (s.NaiveBayes,)),
    "random_forest": Kind("Random forest", "baselines:random_forest", (s.Forest,)),
    "binned_bayes": Kind("Binned Bayes", "binned_bayes:BinnedBayes", (s.BinnedBayes,), form="raw"),
    "boosting": Kind("Gradient boosting", "baselines:boosting", (s.Boosting,), form="raw"),
    "auto": Kind("Auto", "", (s.Network, s.GA), members=_AUTO),
}


def title(model: str) -> str:
    """How a model's name reads in the report.

    >>> title("rs_ga_bp"), title("svm_wide"), title("my_model")
    ('RS-GA-BP', 'SVM (wide)', 'my_model')
    """
    name = model.removeprefix("rs_")
    for key, kind in KINDS.items():
        if name == key or name.startswith(f"{key}_"):
            variant = f" ({name[len(key) + 1 :]})" * (name != key)
            return "RS-" * (name != model) + kind.title + variant
    return model
