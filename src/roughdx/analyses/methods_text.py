"""A methods paragraph, from the settings of the steps that ran."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from roughdx.data.tables.subgroups import Subgroups
from roughdx.evaluation.comparison import ALPHA, LEVEL
from roughdx.evaluation.permutation_importance import CORRELATED
from roughdx.models.catalog import title
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.facts import Column, Facts, Row, Table
from roughdx.settings import plain

# A name, a text, and the inputs that it describes.
Sentences = Iterator[tuple[str, str, list[str]]]
COLUMNS = {"text": Column("Methods", "text", "Written from the settings of these steps.")}
_STATED_ELSEWHERE = (
    "seed",
    "columns",
    "kind",
    "inputs",
    "folds",
    "score",
    "sensitivity",
    "miss_cost",
    "prevalence",
)
_MOST_NAMED = 200
_SCORES = {"brier": "the Brier score", "accuracy": "accuracy", "auc": "the AUC"}


@dataclass(frozen=True)
class RunSummary:
    """What a study's run did, as far as the methods paragraph describes it.

    `params` has the settings of each input step, by its role. `finals` has the notes on each saved
    model, and `config` the settings of the comparison, with its typed `models`.
    """

    study: str
    params: Mapping[str, dict[str, Any]]
    facts: Facts
    finals: Mapping[str, dict[str, Any]]
    libraries: Mapping[str, str]
    config: Mapping[str, Any]
    predictors: list[str]

    def fact(self, id: str) -> Any:
        return self.facts[f"{self.study}.{id}"].value

    def has(self, table: str) -> bool:
        return bool(self.facts.table(self.study, table))

    def settings(self, model: str) -> dict[str, Any]:
        return plain(self.params[f"model/{model}"])

    def model(self, name: str) -> Model:
        return self.config["models"][name]


def methods_table(run: RunSummary) -> Table:
    table = Table("methods", COLUMNS)
    for part in (
        _data,
        _predictors,
        _models,
        _nesting,
        _handling,
        _statistics,
        _explanations,
        _subgroups_and_sites,
        _external,
    ):
        for name, text, inputs in part(run):
            table.add(f"{run.study}.methods.{name}", {"text": text}, inputs)
    used = ", ".join(f"{name} {run.libraries[name]}" for name in ("scikit-learn", "numba"))
    text = (
        f"We used roughdx {run.libraries['roughdx']} with Python {run.libraries['python']}, {used}."
    )
    table.add(f"{run.study}.methods.software", {"text": text}, ["cases"])
    return table


def _listed(items: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _counts(classes: list[Row]) -> str:
    return _listed([f"{row['cases'].text} {row['name'].value}" for row in classes])


def _data(run: RunSummary) -> Sentences:
    classes = run.facts.table(run.study, "classes")
    counts = _counts(classes)
    cases, groups = run.fact("data.cases"), run.fact("data.groups")
    text = f"We studied {cases:,} cases ({counts}) with {run.fact('data.features'):,} attributes."
    if len(classes) == 2:
        text += f" The positive class was {classes[1]['name'].value}."
    for key, why in (("unlabelled", "had no label"), ("failed", "could not be measured")):
        if f"{run.study}.data.{key}" in run.facts and (count := run.fact(f"data.{key}")):
            text += f" Records that {why} were excluded (n = {count:,})."
    if missing := run.fact("data.missing"):
        text += f" Missing values (n = {missing:,}) were imputed by the median or the mode"
        ranged = [
            title(model) for model in run.finals if run.settings(model)["kind"] == "rough_neuron"
        ]
        text += f", except that {_listed(ranged)} took them as ranges." if ranged else "."
    remarks = run.facts.table(run.study, "remarks")
    if coded := sum(row["coded"].value for row in remarks if "coded" in row):
        text += f" They include {coded:,} cells with a numeric code for no value."
    yield "data", text, ["cases"]
    design = plain(run.params["splits"])
    text = f"Models were evaluated by {design['repeats']} × {design['folds']}-fold stratified "
    text += f"cross-validation on shared folds (seed {design['seed']})"
    text += f". {run.fact('data.grouping.text')}"
    if groups < cases:
        text += f" That gave {groups:,} groups."
    text += " All preprocessing and attribute selection was fitted on training rows only."
    yield "design", text, ["splits"]


def _predictors(run: RunSummary) -> Sentences:
    named, more = run.predictors[:_MOST_NAMED], len(run.predictors) - _MOST_NAMED
    if more > 0:
        named.append(f"{more:,} more columns")
    text = f"The candidate predictors were {_listed(named)}."
    remarks = run.facts.table(run.study, "remarks", role="set aside")
    if aside := [row["name"].value for row in remarks][:_MOST_NAMED]:
        text += f" Set aside, and not used: {_listed(aside)}."
    yield "predictors", text, ["cases"]
    text = "Categories were coded as indicators. Numbers were kept continuous, and were "
    text += "standardised for models that need it, except where a model's own method bins them."
    yield "coding", text, ["cases"]


def _handling(run: RunSummary) -> Sentences:
    inputs = [f"model/{model}" for model in run.finals]
    custom = [title(model) for model in run.finals if not run.model(model).kind.is_saved]
    but = f", apart from whatever {_listed(custom)} may do" if custom else ""
    yield "imbalance", f"Classes were neither resampled nor weighted{but}.", inputs
    text = f"Each model{f' but {_listed(custom)}' if custom else ''} was fitted on all cases and "
    text += "saved as an ONNX file, which computes its predictions. In use, a value outside the "
    text += (
        "study's range is flagged, and no risk is given if most of what a model needs is missing."
    )
    yield "saved", text, inputs


def _models(run: RunSummary) -> Sentences:
    """Describe each model with its settings, and state the shared settings once."""
    shared: dict[str, dict[str, Any]] = {"network": {}, "ga": {}, "reduct": {}}
    described = []
    for model in run.finals:
        settings, model_settings = run.settings(model), dict[str, Any]()
        for key, value in run.params[f"model/{model}"].items():
            section, name = key.partition(".")[0], key.rpartition(".")[2]
            if name not in _STATED_ELSEWHERE and value != {}:
                shared.get(section, model_settings)[name] = value
        kind = run.model(model).kind.title
        # A name is the user's to choose, so it may suggest another kind or a reduct.
        notes = [] if title(model).removeprefix("RS-").partition(" (")[0] == kind else [kind]
        if settings["inputs"] != "all" or title(model).startswith("RS-"):
            notes.append(_settings({"inputs": settings["inputs"]}))
        scope = run.model(model).scope
        if scope.columns and "column" not in model_settings:
            notes.append(f"on {_listed(scope.columns)} alone")
        if scope.seed is not None:
            notes.append(f"seed = {scope.seed}")
        if model == NO_SKILL:
            notes.append("the training rows' share of each class")
        if "bits" in settings:
            notes.append("its GA picks how many of the hidden nodes to use")
        if model_settings:
            notes.append(_settings(model_settings))
        named = title(model) + (f" ({', '.join(notes)})" if notes else "")
        described.append(named.replace(") (", ": "))
    inputs = [f"model/{model}" for model in run.finals]
    yield "models", f"The models were {_listed(described)}.", inputs
    parts = {"network": "the networks", "ga": "the genetic algorithm", "reduct": "rough sets"}
    if any(
        candidate.is_calibrated
        for name in run.finals
        for candidate in run.model(name).candidates().values()
    ):
        text = (
            "The calibrated trainer scaled the inputs robustly, added indicators of missing values "
            "and a direct linear path, minimised the cross-entropy, and averaged networks over "
            "penalties by their loss in grouped inner folds."
        )
        yield "calibrated", text, inputs
    for section, values in shared.items():
        if values:
            text = f"Unless stated, {parts[section]} used {_settings(values)}."
            yield section, text, inputs


def _settings(values: Mapping[str, Any]) -> str:
    def in_words(value: Any) -> str:
        if isinstance(value, list):
            return _listed(list(map(in_words, value)), "or")
        return f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")

    return ", ".join(f"{in_words(key)} = {in_words(value)}" for key, value in values.items())


def _nesting(run: RunSummary) -> Sentences:
    def having(key: str) -> list[str]:
        return [model for model in run.finals if key in run.settings(model)]

    def inner(model: str) -> str:
        folds = run.settings(model)["folds"]
        return f"grouped {folds}-fold cross-validation inside each training fold"

    if tuned := having("score"):
        score = _SCORES[run.settings(tuned[0])["score"]]
        text = f"Alternative settings were chosen by {score} in {inner(tuned[0])}."
        yield "tuning", text, [f"model/{model}" for model in tuned]
    for model in (name for name in run.finals if run.model(name).kind.members):
        tried: dict[str, None] = {}
        for member in run.model(model).candidates(run.fact("data.cases")).values():
            arguments = "" if member.kind.is_network else f" ({_settings(member.arguments)})"
            tried[member.kind.title + arguments] = None
        text = f"{title(model)} was a weighted sum of the log odds of {_listed(list(tried))}. "
        text += f"The weights minimised a penalised log loss in {inner(model)}."
        yield f"blend.{model}", text, [f"model/{model}"]
    for key, aim in (
        ("sensitivity", "for a sensitivity of {:g}"),
        ("miss_cost", "for the least cost, with a miss costing {:g} false alarms,"),
    ):
        if models := having(key):
            text = f"For {_listed(list(map(title, models)))}, a threshold was also set "
            text += f"{aim.format(run.settings(models[0])[key])} by {inner(models[0])}."
            if prevalence := run.settings(models[0]).get("prevalence"):
                text += f" That cost was for a prevalence of {prevalence:g}."
            if f"{run.study}.demand.most" in run.facts:
                text += (
                    " Where a fold had too few positive cases for that, it was their lowest score."
                )
            yield "threshold", text, ["use"]


def _statistics(run: RunSummary) -> Sentences:
    text = "Except at these thresholds, cases" if run.has("threshold") else "Cases"
    text += " were assigned to their most probable class. "
    if len(run.facts.table(run.study, "classes")) > 2:
        text += "All metrics but accuracy and MCC were means of each class against the rest. "
    text += (
        f"Metrics were pooled within each repeat and averaged, with {LEVEL:.0%} Wilson intervals "
        "on the variance of the patients' influence values, widened for unstable learners. "
        f"Models were ranked by {_SCORES[run.config['primary']]}. Those that could be the best "
        f"were found by Hsu's multiple comparisons with the best, at {ALPHA}, and the simplest of "
        "them that clearly beat the model with no skill, if any did, was recommended."
    )
    if reference := run.config["reference"]:
        text += f" Each model was compared with {title(reference)} by paired t-tests on the same "
        text += "variance, with Holm's adjustment. If any useful model clearly beat it, the "
        text += "recommendation was made among those that did."
    text += " Calibration was assessed by curves, slope, intercept and Brier score"
    if run.has("decision"):
        text += ", and usefulness by decision curves"
    yield "statistics", f"{text}.", ["splits"]
    if prevalence := plain(run.params["use"]).get("prevalence"):
        yield "prevalence", f"Predictive values assume a prevalence of {prevalence:g}.", ["use"]


def _explanations(run: RunSummary) -> Sentences:
    text = f"An attribute's importance was the held-out loss in {_SCORES[run.config['primary']]} "
    text += "when its values were replaced by those of random training cases. Attributes with rank "
    text += f"correlations of at least {CORRELATED} were also replaced together."
    yield "importance", text, ["splits"]
    if simple := [name for name in run.finals if run.model(name).kind.formula]:
        text = f"In {_listed(list(map(title, simple)))}, fill-in values were rounded, and a level "
        text += f"of fewer than {FEWEST_PATIENTS} patients was treated as missing. So was a "
        text += "number that set so few apart from all the others."
        yield "formulas", text, [f"model/{name}" for name in simple]


def _subgroups_and_sites(run: RunSummary) -> Sentences:
    if columns := run.config["subgroups"]:
        text = f"The held-out predictions were also scored within groups of {_listed(columns)} "
        text += f"that had at least {Subgroups.NEEDS}, with intervals from each patient's influence"
        yield "subgroups", text + " on the figures.", ["cases"]
    if site := run.config["site"]:
        text = f"The column {site} was no predictor. Each site that had at least {Subgroups.NEEDS} "
        text += "was left out in turn. From three such sites, the AUC and the calibration intercept"
        yield (
            "sites",
            text + " were pooled by random effects, with prediction intervals.",
            ["cases"],
        )


def _external(run: RunSummary) -> Sentences:
    if "external" in run.params:
        given = run.params["external"].items()
        external = plain({key: value for key, value in given if ".external." in key})
        origin = (
            f"a separate table (sheet {external['sheet']})"
            if external["sheet"]
            else "a separate table"
        )
        if external["column"]:
            origin = (
                f"the records whose {external['column']} was {_listed(external['values'], 'or')}"
            )
        cases, groups = run.fact("external.cases"), run.fact("external.groups")
        classes = run.facts.table(run.study, "external_classes")
        text = "Each model was then fitted on all these cases and tested on an external set of "
        text += f"{cases:,} cases ({_counts(classes)}) from {origin}"
        if groups < cases:
            text += f", of {groups:,} patients or samples"
        text += f" ({run.fact('external.overlap')}). There, accuracy"
        if len(classes) == 2:
            text += ", sensitivity, specificity and precision"
        text += " had Clopper–Pearson intervals"
        if groups < cases:
            text += " for the effective number of cases"
        text += ", and other metrics Wilson intervals on the variance between patients."
        text += " A new intercept and slope were tested there in five folds, "
        text += "if each class had ten patients."
        yield "external", text, ["external"]
