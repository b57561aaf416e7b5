"""The methods as a journal prints them, from the settings of the steps that ran."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from roughdx.analyses.explain.updates import CHOICES
from roughdx.analyses.follow_up.methods import censoring_methods
from roughdx.analyses.model_descriptions import describe, listed, settings_in_words, shared_settings
from roughdx.data.tables.subgroups import Subgroups
from roughdx.evaluation.calibration_curve import MANY_PATIENTS, SPAN, WIDEST, WINDOW_PATIENTS
from roughdx.evaluation.comparison import ALPHA, LEVEL
from roughdx.evaluation.permutation_importance import CORRELATED
from roughdx.models.catalog import TITLES, title
from roughdx.models.kind import Candidate
from roughdx.models.model import Model
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.external_sets import set_names, suffix
from roughdx.provenance.facts import Column, Facts, Table
from roughdx.settings import plain

# A name, a text, and the inputs that it describes.
Sentences = Iterator[tuple[str, str, list[str]]]
COLUMNS = {"text": Column("Methods", "text", "Written from the settings of these steps.")}
_MOST_NAMED = 200
_SCORES = {"brier": "the Brier score", "accuracy": "accuracy", "auc": "the AUC"}
_CUTS_NUMBERS = ("points", "binned_bayes", "rule_network")


@dataclass(frozen=True)
class RunSummary:
    """What a study's run did, as far as the methods describe it.

    `params` has the settings of each input step, by its role. `finals` has the notes on each saved
    model, and `config` the settings of the comparison, with its typed `models`.
    `categories` counts the predictors that have levels.
    """

    study: str
    params: Mapping[str, dict[str, Any]]
    facts: Facts
    finals: Mapping[str, dict[str, Any]]
    libraries: Mapping[str, str]
    config: Mapping[str, Any]
    predictors: list[str]
    categories: int

    def fact(self, id: str) -> Any:
        return self.facts[f"{self.study}.{id}"].value

    def has(self, table: str) -> bool:
        return bool(self.facts.table(self.study, table))

    def settings(self, model: str) -> dict[str, Any]:
        return plain(self.params[f"model/{model}"])

    def model(self, name: str) -> Model:
        return self.config["models"][name]

    def candidates(self, model: str) -> list[Candidate]:
        labels = self.finals.get(model, {}).get("weights", ())
        has_cox = any(label.startswith(TITLES["cox"]) for label in labels)
        fitted = replace(self.model(model), blends_survival=has_cox)
        return list(fitted.candidates(self.fact("data.cases")).values())

    def word(self, column: str, kind: str = "label") -> str | None:
        """Return a column's `label` or `unit` from the data dictionary, if it has one."""
        rows = self.facts.table(self.study, "dictionary", attribute=column)
        return rows[0].get(kind) if rows else None

    def label(self, column: str) -> str:
        return self.word(column) or column

    def title(self, model: str) -> str:
        """Return a model's title. A score that is named after its column takes that one's label."""
        column = self.settings(model).get("column", "")
        is_alike = re.sub(r"[\W_]", "", column.lower()) == model.lower().replace("_", "")
        return (is_alike and self.word(column)) or title(model)

    def titles(self, models: list[str]) -> str:
        return listed(list(map(self.title, models)))

    @property
    def inputs(self) -> list[str]:
        """The roles of the steps that fitted the models."""
        return [f"model/{model}" for model in self.finals]

    @property
    def is_binary(self) -> bool:
        return len(self.facts.table(self.study, "classes")) == 2


def methods_table(run: RunSummary) -> Table:
    table = Table("methods", COLUMNS)
    # Any sentence may take a label from the dictionary.
    dictionary = ["dictionary"] if run.has("dictionary") else []
    for part in (
        _predictors,
        _missing,
        _models,
        _nesting,
        _handling,
        _design,
        _external,
        _calls,
        _statistics,
        _censoring,
        _explanations,
        _subgroups_and_sites,
        _software,
    ):
        for name, text, inputs in part(run):
            table.add(f"{run.study}.methods.{name}", {"text": text}, inputs + dictionary)
    return table


def _predictors(run: RunSummary) -> Sentences:
    named = [
        run.label(column) + (f" ({unit})" if (unit := run.word(column, "unit")) else "")
        for column in run.predictors[:_MOST_NAMED]
    ]
    if (more := len(run.predictors) - _MOST_NAMED) > 0:
        named.append(f"{more:,} others")
    subject = "predictors were" if named[1:] else "predictor was"
    text = f"The candidate {subject} {listed(named)}."
    remarks = run.facts.table(run.study, "remarks", role="set aside")
    if aside := [run.label(row["name"].value) for row in remarks][:_MOST_NAMED]:
        text += f" The following were not used as predictors: {listed(aside)}."
    yield "predictors", text, ["cases"]
    sentences = ["Categorical predictors were coded as indicators."] if run.categories else []
    if run.categories < len(run.predictors):
        text = "Numeric predictors were entered as continuous variables"
        # The members of a blend differ in this, and are described with it.
        single = [model for model in run.finals if not run.model(model).kind.members]
        scaled = [
            model
            for model in single
            if any(candidate.form == "scaled" for candidate in run.candidates(model))
        ]
        text += f", and were standardised for {run.titles(scaled)}." if scaled else "."
        if curved := [model for model in single if _splines(run, model) != ["none"]]:
            text += f" In {run.titles(curved)}, they were not assumed to act linearly: "
            text += "their effect " if run.has("follow_up") else "the odds "
            text += "could follow a logarithm or a restricted cubic spline."
        cutting = [model for model in single if run.model(model).kind.name in _CUTS_NUMBERS]
        if cutting:
            text += f" Within {run.titles(cutting)}, they were categorised at cut points taken "
            text += "from the training data."
        sentences.append(text)
    yield "coding", " ".join(sentences), ["cases", *run.inputs]


def _splines(run: RunSummary, model: str) -> list[Any]:
    """The values that a model's setting `splines` could take."""
    setting = run.settings(model).get("splines", "none")
    return setting if isinstance(setting, list) else [setting]


def _missing(run: RunSummary) -> Sentences:
    sentences = [
        f"We excluded {_counted(count, 'record')} {why}."
        for key, why in (
            ("unlabelled", "with no outcome"),
            ("failed", "that could not be measured"),
        )
        if (count := run.facts.table(run.study, "account")[0].get(key))
    ]
    if missing := run.fact("data.missing"):
        text = f"In all, {_counted(missing, 'predictor value')} {'were' if missing > 1 else 'was'} "
        text += f"missing, in {run.fact('data.incomplete'):,} of {run.fact('data.cases'):,} cases."
        remarks = run.facts.table(run.study, "remarks")
        if coded := sum(row["coded"].value for row in remarks if "coded" in row):
            text += f" This includes {coded:,} recorded as a numeric code for no value."
        text += " No case was excluded for a missing predictor. Missing values were replaced by "
        text += "the median or the most frequent category of the training data (single imputation)"
        ranged = [model for model in run.finals if run.settings(model)["kind"] == "rough_neuron"]
        text += f", except that {run.titles(ranged)} took them as ranges." if ranged else "."
        if marking := [model for model in run.finals if "auto" in _splines(run, model)]:
            text += f" {run.titles(marking)} could also use indicators of missing values."
        if updated := [model for model in run.finals if "update" in run.finals[model]]:
            text += f" {run.titles(updated)} kept any fill-in values of the earlier model instead."
        sentences.append(text)
    else:
        sentences.append("No predictor value was missing in the development data.")
    yield "data", " ".join(sentences), ["cases"]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' if count > 1 else ''}"


def _design(run: RunSummary) -> Sentences:
    design, cases = plain(run.params["splits"]), run.fact("data.cases")
    text = f"The models were validated internally on all {cases:,} cases by stratified "
    text += f"{design['folds']}-fold cross-validation"
    text += f", repeated {design['repeats']} times" if design["repeats"] > 1 else ""
    text += f", with the same folds for every model (seed {design['seed']}). "
    text += re.sub(
        "“(.*?)”", lambda quoted: f"“{run.label(quoted[1])}”", run.fact("data.grouping.text")
    )
    if (groups := run.fact("data.groups")) < cases:
        text += f" This gave {groups:,} independent groups, which inner folds also kept whole."
    text += " Every step of preprocessing and fitting was repeated within each training fold."
    yield "design", text, ["splits"]


def _published(run: RunSummary) -> list[str]:
    return [model for model in run.finals if run.model(model).kind.name == "equation"]


def _unless_published(run: RunSummary) -> str:
    return ", unless it was a published equation," if _published(run) else ""


def _handling(run: RunSummary) -> Sentences:
    custom = [model for model in run.finals if not run.model(model).kind.is_saved]
    but = f", apart from any such step within {run.titles(custom)}" if custom else ""
    balance = " to balance them" if run.has("follow_up") else ""
    yield "imbalance", f"Classes were neither resampled nor weighted{balance}{but}.", run.inputs
    text = f"Each final model{f' except {run.titles(custom)}' if custom else ''} was fitted to all "
    text += f"development cases{_unless_published(run)} "
    text += "and saved as an ONNX file, which computes its predictions. When a "
    text += "model is applied, a value far outside the development data is flagged, and no risk is "
    yield "saved", text + "given if most of the information that it needs is missing.", run.inputs


def _models(run: RunSummary) -> Sentences:
    """Describe each model with its settings, and state the shared settings once."""
    shared: dict[str, dict[str, Any]] = {"network": {}, "ga": {}, "reduct": {}}
    for model in run.finals:
        used = shared_settings(run.candidates(model))
        stated: dict[str, Any] = {}
        for key, value in run.params[f"model/{model}"].items():
            section, name = key.partition(".")[0], key.rpartition(".")[2]
            if used.get(name, True):
                shared.get(section, stated)[name] = value
        described = describe(run.model(model), stated, run.label, run.has("follow_up"))
        text = f"{run.title(model)}: {described}."
        if update := run.finals[model].get("update"):
            text += f" On all cases, the test chose {CHOICES[update['name']]}."
        yield f"model.{model}", text, [f"model/{model}"]
    if any(candidate.is_calibrated for name in run.finals for candidate in run.candidates(name)):
        text = (
            "Networks with the calibrated trainer had robustly scaled inputs, indicators of "
            "missing values and a direct linear path. They minimised the cross-entropy, and were "
            "averaged over penalties according to their loss in inner folds."
        )
        yield "calibrated", text, run.inputs
    parts = {"network": "networks", "ga": "the genetic algorithm", "reduct": "rough sets"}
    for section, values in shared.items():
        if values:
            text = f"Unless stated otherwise, the settings for {parts[section]} were "
            yield section, f"{text}{settings_in_words(values)}.", run.inputs


def _having(run: RunSummary, setting: str) -> list[str]:
    return [model for model in run.finals if setting in run.settings(model)]


def _inner(run: RunSummary, model: str) -> str:
    return f"{run.settings(model)['folds']}-fold cross-validation within the training data"


def _nesting(run: RunSummary) -> Sentences:
    if tuned := _having(run, "score"):
        score = _SCORES[run.settings(tuned[0])["score"]]
        text = f"Where several values of a setting are listed, one was chosen by {score} in "
        yield "tuning", f"{text}{_inner(run, tuned[0])}.", [f"model/{model}" for model in tuned]
    for model in (name for name in run.finals if run.model(name).kind.members):
        members = dict.fromkeys(
            member.kind.title
            + ("" if member.kind.is_network else f" ({settings_in_words(member.arguments)})")
            for member in run.candidates(model)
        )
        name = run.title(model)
        text = f"{'' if name[0].isupper() else 'The model '}{name} "
        text += f"was a weighted sum of the log odds of {listed(list(members))}. "
        text += f"The weights minimised a penalised log loss in {_inner(run, model)}."
        yield f"blend.{model}", text, [f"model/{model}"]
    if published := _published(run):
        text = f"In {run.titles(published)}, a missing value took the value that the equation "
        text += "stated or, failing that, the rounded median or the most frequent category of the "
        yield "published", text + "training data.", [f"model/{name}" for name in published]
    kinds = {name: run.model(name).kind for name in run.finals}
    if simple := [name for name, kind in kinds.items() if kind.formula and not kind.keeps_rare]:
        text = f"To protect privacy in {run.titles(simple)}, imputed values were rounded, and any "
        text += f"category or isolated value of fewer than {FEWEST_PATIENTS} patients was treated "
        yield "formulas", text + "as missing.", [f"model/{name}" for name in simple]


def _calls(run: RunSummary) -> Sentences:
    text = f"Each model gave the probability of {'the outcome' if run.is_binary else 'each class'}."
    if run.has("follow_up"):
        text = f"Each model gave the risk of the event by {run.fact('data.followed.period')}."
    plain_rule = "a risk of one half" if run.is_binary else "their most probable class"
    models = _having(run, "sensitivity") or _having(run, "miss_cost")
    if not models:
        yield "calls", f"{text} Cases were classified by {plain_rule}.", run.inputs
        return
    settings = run.settings(models[0])
    if sensitivity := settings.get("sensitivity"):
        aim = f"to reach a sensitivity of {sensitivity:.1%}"
    else:
        aim = f"to minimise cost, with a missed case costing {settings['miss_cost']:g} false "
        aim += "positives"
        aim += (
            f" at a prevalence of {settings['prevalence']:.1%}"
            if settings.get("prevalence")
            else ""
        )
    text += f" For {run.titles(models)}, a risk threshold was chosen {aim}, by "
    text += f"{_inner(run, models[0])}."
    if f"{run.study}.demand.most" in run.facts:
        text += " Where a fold had too few positive cases for that, their lowest risk was used."
    yield "threshold", f"{text} Any other model classified cases by {plain_rule}.", ["use"]


def _statistics(run: RunSummary) -> Sentences:
    is_repeated = plain(run.params["splits"])["repeats"] > 1
    text = (
        "We assessed discrimination by the area under the receiver operating characteristic (ROC) "
        "curve (AUC), overall performance by the Brier score, and calibration by its slope and "
        "intercept, the ratio of observed to expected cases, and a curve smoothed by local linear "
        "regression, whose mean distance from the diagonal is the integrated calibration index. "
        "The smoother was lowess with tricube weights and no robustness steps. Its span was "
        f"{SPAN:.0%} of the predictions, narrowed to at most {WIDEST:g} in risk on each side (less "
        f"above {MANY_PATIENTS} patients), but widened where needed to hold {WINDOW_PATIENTS} "
        "patients."
    )
    if run.has("decision"):
        text += " Clinical utility was assessed by decision curves."
    if not run.is_binary:
        text += " The AUC, Brier score, sensitivity and specificity were means of each class "
        text += "against the rest."
    text += " Measures were computed from the pooled held-out predictions"
    text += " of each repeat, and averaged over the repeats." if is_repeated else "."
    text += (
        f" Their {LEVEL:.0%} confidence intervals (CIs) were based on the variance of the "
        "patients' influence values, inflated to allow for refitting; Wilson's method was used "
        "for the AUC, the Brier score and proportions."
    )
    yield "statistics", text, ["splits"]
    score, reference = _SCORES[run.config["primary"]], run.config["reference"]
    if len(run.finals) > 2:
        text = (
            f"Models were ranked by {score}. Those that could be the best were identified by "
            "Hsu's multiple comparisons with the best, with any model that scored above one of "
            "them. Those that clearly outperformed the no-skill model were shortlisted, without "
            "the clearly miscalibrated ones unless all were so. The simplest shortlisted model "
            "within two percentage points of skill of the best of them, if any, was recommended."
        )
    else:
        text = (
            f"The model was recommended if it clearly outperformed the no-skill model in {score}."
        )
    if reference:
        text += f" The reference was {run.title(reference)}. The other models were compared with "
        text += "it by paired t-tests on the same variance, with Holm's adjustment. If any model "
        text += "clearly outperformed both it and the no-skill model, the recommendation was made "
        text += "among those that did."
    text += f" A difference is called clear if it was significant at the {ALPHA:.0%} level."
    yield "comparison", text, ["splits"]


def _censoring(run: RunSummary) -> Sentences:
    if run.has("follow_up"):
        yield "censoring", censoring_methods(run.facts, run.study), ["follow_up", "use"]


def _explanations(run: RunSummary) -> Sentences:
    text = f"A predictor's importance was the worsening of {_SCORES[run.config['primary']]} in "
    text += "held-out cases when its values were replaced by those of random training cases. Any "
    text += (
        f"predictors with rank correlations of at least {CORRELATED} were also replaced together."
    )
    yield "importance", text, ["splits"]


def _subgroups_and_sites(run: RunSummary) -> Sentences:
    needs = Subgroups.needs(run.has("follow_up"))
    if columns := run.config["subgroups"]:
        text = "To examine fairness, the held-out predictions were also assessed in each subgroup "
        text += f"of {listed(list(map(run.label, columns)))} that had at least {needs}."
        if run.is_binary:
            text += " There, sensitivity and specificity had Clopper–Pearson intervals."
        yield "subgroups", text, ["cases"]
    if site := run.config["site"]:
        text = f"{run.label(site)} defined the sites, and was not a predictor. Each site that had "
        text += f"at least {needs} was left out in turn and used to test models fitted "
        yield "sites", text + "to the others.", ["cases"]


def _external(run: RunSummary) -> Sentences:
    for name in set_names(run.facts, run.study):
        role = f"external{suffix(name)}"
        yield role, _external_sentence(run, role, name), [role]


def _external_sentence(run: RunSummary, role: str, name: str) -> str:
    external = plain({key: value for key, value in run.params[role].items() if f".{role}." in key})
    origin = "a separate table" + (f" (sheet {external['sheet']})" if external["sheet"] else "")
    if start := external["from"]:
        origin = f"the records in which {run.label(external['column'])} was {start} or later"
        origin += " (temporal validation)"
    elif column := external["column"]:
        meanings = run.facts.table(run.study, "dictionary_levels", attribute=column)
        words = {str(row.get("level")): row.get("meaning") for row in meanings}
        values = [words.get(value) or value for value in external["values"]]
        origin = f"the records in which {run.label(column)} was {listed(values, 'or')}"
    cases, groups = run.fact(f"{role}.cases"), run.fact(f"{role}.groups")
    text = f"Each model was then fitted to all development cases{_unless_published(run)} and "
    text += "validated, unchanged, in an "
    text += f"external set{f', “{name}”,' if name else ''} of {cases:,} cases"
    text += f" ({groups:,} patients or samples)" if groups < cases else ""
    text += f" from {origin}. There, accuracy"
    text += ", sensitivity and specificity" if run.is_binary else ""
    text += " had Clopper–Pearson intervals"
    text += " for the effective number of cases" if groups < cases else ""
    text += ", and the other intervals rested on the variance between patients."
    return text


def _software(run: RunSummary) -> Sentences:
    used = listed([f"{name} {run.libraries[name]}" for name in ("scikit-learn", "numba")])
    text = f"We used roughdx {run.libraries['roughdx']} with Python {run.libraries['python']}, "
    yield "software", f"{text}{used}.", ["cases"]
