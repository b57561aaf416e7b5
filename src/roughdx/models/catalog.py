"""The kinds of model that params.yaml can name."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roughdx.models.kind import Kind

# Each is a module of `kinds`, and has this name in the report.
TITLES = {
    "bp": "BP",
    "ga_bp": "GA-BP",
    "binary_ga_bp": "Binary GA-BP",
    "union_core": "Union and core",
    "rule_network": "Rule network",
    "rough_neuron": "Rough neurons",
    "hidden_reduct": "Hidden reduct",
    "ga_auc": "GA/AUC",
    "svm": "SVM",
    "logistic": "Logistic regression",
    "cox": "Cox regression",
    "points": "Point score",
    "naive_bayes": "Naive Bayes",
    "random_forest": "Random forest",
    "binned_bayes": "Binned Bayes",
    "boosting": "Gradient boosting",
    "custom": "Custom",
    "auto": "Auto",
    "score": "Existing score",
    "equation": "Published equation",
    "updated": "Updated model",
    "no_skill": "No skill",
}
NAMES = tuple(TITLES)


def module_of(kind: str) -> str:
    return f"{__package__}.kinds.{kind}"


class _Kinds(Mapping[str, "Kind"]):
    """A kind is imported on first use, so that a job's key need not cover the others."""

    def __getitem__(self, name: str) -> "Kind":
        if name not in TITLES:
            raise KeyError(name)
        return import_module(module_of(name)).KIND

    def __iter__(self) -> Iterator[str]:
        return iter(TITLES)

    def __len__(self) -> int:
        return len(TITLES)


KINDS = _Kinds()


def title(model: str) -> str:
    """How a model's name reads in the report.

    >>> title("rs_ga_bp"), title("svm_wide"), title("my_model")
    ('RS-GA-BP', 'SVM (wide)', 'my_model')
    """
    name = model.removeprefix("rs_")
    for key, kind_title in (TITLES | {"splines": "Spline regression"}).items():
        if name == key or name.startswith(f"{key}_"):
            prefix = "RS-" if name != model else ""
            variant = f" ({name[len(key) + 1 :]})" if name != key else ""
            return prefix + kind_title + variant
    return model
