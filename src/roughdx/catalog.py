"""The kinds of model that params.yaml can name."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from roughdx import settings as s


@dataclass(frozen=True)
class Kind:
    """`maker` is imported on use, so that planning a run needs no scikit-learn."""

    title: str
    maker: str
    sections: tuple[type[s.Section], ...]

    @property
    def is_network(self) -> bool:
        return s.Network in self.sections

    def build(self, settings: Mapping[str, Any]) -> Any:
        keys = [key for section in self.sections for key in section.model_fields]
        return resolve_name(f"roughdx.{self.maker}")(**{key: settings[key] for key in keys})


KINDS = {
    "bp": Kind("BP", "networks.backprop:BPClassifier", (s.Network,)),
    "ga_bp": Kind("GA-BP", "networks.ga_bp:GABPClassifier", (s.Network, s.GA)),
    "svm": Kind("SVM", "baselines:svm", (s.Svm,)),
    "logistic": Kind("Logistic regression", "baselines:logistic", (s.Logistic,)),
    "naive_bayes": Kind("Naive Bayes", "baselines:naive_bayes", (s.NaiveBayes,)),
    "random_forest": Kind("Random forest", "baselines:random_forest", (s.Forest,)),
}


def title(model: str) -> str:
    """How a model's name reads in the report.

    >>> title("rs_ga_bp"), title("my_model")
    ('RS-GA-BP', 'my_model')
    """
    kind = KINDS.get(model.removeprefix("rs_"))
    return ("RS-" * model.startswith("rs_") + kind.title) if kind else model
