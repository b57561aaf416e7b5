"""Each kind of model and its settings, in the words of a paper's methods."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roughdx.models.kind import Candidate, S
from roughdx.models.model import Model
from roughdx.models.sections import GA, Network, Reduct
from roughdx.models.splines.settings import UNPENALISED

KINDS = {
    "auto": "an ensemble of several kinds of model, described below",
    "binary_ga_bp": "a neural network whose initial weights and number of hidden nodes were chosen "
    "by a genetic algorithm",
    "binned_bayes": "a naive Bayes classifier on binned predictors",
    "boosting": "gradient-boosted decision trees",
    "bp": "a neural network with one hidden layer",
    "cox": "a Cox proportional hazards model of the follow-up to the horizon (cause-specific if "
    "events competed, with Efron's method for ties)",
    "custom": "a classifier supplied by the authors",
    "equation": "a previously published equation, which was applied as published and was not "
    "developed or refitted in this study",
    "ga_auc": "a linear score whose weights were chosen by a genetic algorithm to maximise the AUC",
    "ga_bp": "a neural network with one hidden layer, whose initial weights were chosen by a "
    "genetic algorithm",
    "hidden_reduct": "a neural network whose hidden nodes were pruned by rough sets",
    "logistic": "a logistic model",
    "naive_bayes": "a naive Bayes classifier",
    "no_skill": "a baseline that gave every case the class frequencies of the training data",
    "points": "a score that summed whole points for a few conditions, with a risk for each total",
    "random_forest": "a random forest of decision trees",
    "rough_neuron": "a neural network of rough neurons, which took each input as a range",
    "rule_network": "a neural network whose hidden nodes were rough-set rules",
    "score": "an existing score or marker, converted to a risk by logistic regression on its "
    "original scale or, if that fitted better, on a log or logit scale",
    "svm": "a support vector machine with a radial kernel and calibrated probabilities",
    "updated": "an earlier model, for which Vergouwe's closed test at the 5% level chose, within "
    "each training fold, among no change, a new intercept, a new intercept and slope, and (given "
    "its equation) a refit, allowing for any repeated patients and censoring",
    "union_core": "a neural network on the union of rough-set reducts, with direct links from "
    "their core to the outputs",
}
_CHOSEN = "ridge penalties chosen by approximate marginal likelihood and divided by c"
_STATED_ELSEWHERE = ("seed", "column", "columns", "kind", "inputs", "folds", "score", "splines")
_OF_THRESHOLDS = ("sensitivity", "miss_cost", "prevalence")


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def settings_in_words(values: Mapping[str, Any]) -> str:
    def in_words(value: Any) -> str:
        if isinstance(value, list):
            return listed(list(map(in_words, value)), "or")
        return f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")

    return "; ".join(f"{in_words(key)} = {in_words(value)}" for key, value in values.items())


def shared_settings(candidates: Sequence[Candidate]) -> dict[str, bool]:
    """Say, for each shared setting that can be idle, whether any of the candidates used it."""

    def sections(wanted: type[S]) -> list[S]:
        return [
            section
            for candidate in candidates
            for section in candidate.sections
            if isinstance(section, wanted)
        ]

    trainers = {network.trainer for network in sections(Network)}
    is_genetic = any(reduct.search == "genetic" for reduct in sections(Reduct))
    return dict.fromkeys(GA.model_fields, bool(sections(GA))) | {
        "learning_rate": trainers != {"levenberg_marquardt"},
        "momentum": bool(trainers - {"gradient", "levenberg_marquardt"}),
        "bins": any(reduct.discretisation != "none" for reduct in sections(Reduct)),
        "search_population": is_genetic,
        "search_generations": is_genetic,
    }


def _curves(splines: Any, label: Callable[[str], str], penalty: str) -> str:
    """The terms and the penalty that a value of `splines`, or a list of candidates, gives."""
    if isinstance(splines, list):
        options = (_curves(option, label, penalty) for option in splines)
        return f"whichever tuning favoured of: {'; or '.join(options)}"
    if splines == "auto":
        return (
            "linear terms (on a logarithmic scale for right-skewed predictors, with extreme values "
            "winsorised), to which restricted cubic splines of up to four knots and indicators of "
            f"missing values could be added, and {_CHOSEN}"
        )
    curves = [
        f"the logarithm of {label(column)}"
        if knots == "log"
        else f"a restricted cubic spline of {label(column)} with knots at "
        + listed([f"{knot:.12g}" for knot in knots])
        for column, knots in ({} if splines == "none" else splines).items()
    ]
    if not curves:
        return f"linear terms and {penalty}"
    return f"{', '.join(curves)}, linear terms for any other predictors, and {penalty}"


def _is_unpenalised(settings: Mapping[str, Any]) -> bool:
    """Whether `c` is too large to matter. `splines: auto` chooses penalties of its own."""
    c, splines = settings.get("c", 1), settings.get("splines")
    is_auto = "auto" in (splines if isinstance(splines, list) else [splines])
    return not is_auto and not isinstance(c, list) and c >= UNPENALISED


def describe(
    model: Model,
    settings: Mapping[str, Any],
    label: Callable[[str], str],
    has_follow_up: bool = False,
) -> str:
    """Describe a model, with the `settings` that are not shared. `label` names a column."""
    if has_follow_up and model.kind.name == "no_skill":
        return "a baseline that gave every patient the training data's overall risk by the horizon"
    text = KINDS.get(model.kind.name, model.kind.title)
    if model.kind.name in ("logistic", "cox"):
        penalty = _CHOSEN if model.kind.name == "cox" else "a ridge penalty of inverse strength c"
        if _is_unpenalised(settings):
            penalty = "effectively no penalty"
            settings = {name: value for name, value in settings.items() if name != "c"}
        text += f" with {_curves(settings.get('splines', 'none'), label, penalty)}"
    if columns := model.scope.columns:
        text += f", using only {listed(list(map(label, columns)))}"
    if model.kind.is_published or model.kind.name == "updated":
        return text
    if model.selects:
        text += ", with predictors selected by a rough-set reduct"
        text += " if tuning favoured that" if model.heads[1:] else ""
    shown = {
        name: value
        for name, value in settings.items()
        if name not in _STATED_ELSEWHERE + _OF_THRESHOLDS and value != {}
    }
    if model.scope.seed is not None:
        shown["seed"] = model.scope.seed
    return text + (f" ({settings_in_words(shown)})" if shown else "")
