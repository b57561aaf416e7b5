"""The kinds of model that params.yaml can name."""

from importlib import import_module

from roughdx.models.kind import Kind

# Each is a module of `kinds`.
NAMES = (
    "bp",
    "ga_bp",
    "binary_ga_bp",
    "union_core",
    "rule_network",
    "rough_neuron",
    "hidden_reduct",
    "ga_auc",
    "svm",
    "logistic",
    "points",
    "naive_bayes",
    "random_forest",
    "binned_bayes",
    "boosting",
    "custom",
    "auto",
    "score",
    "no_skill",
)
KINDS: dict[str, Kind] = {name: import_module(f"{__package__}.kinds.{name}").KIND for name in NAMES}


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
