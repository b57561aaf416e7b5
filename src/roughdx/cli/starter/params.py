"""A commented params.yaml for one study, made from the shipped one."""

import io
import re
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.dictionary import DICTIONARY
from roughdx.evaluation.splits import most_folds, require_cases
from roughdx.models.kinds.auto import LONG_TABLE_ROWS
from roughdx.models.shape import Shape
from roughdx.models.splines.settings import MOST_BENT, MOST_SLOPES, slopes
from roughdx.provenance.keys import HOME
from roughdx.settings import RESERVED

SAMPLE = HOME / "data/samples/breast-cancer-wisconsin.data"
SAMPLE_DICTIONARY = HOME / "dictionaries/wisconsin.csv"
FEWEST_FOLDS = 5
LARGE, HUGE = 2_000, 10_000
MODELS = ["bp", "rs_bp", "ga_bp", "rs_ga_bp", "svm", "logistic", "splines", "naive_bayes"]
MODELS += ["random_forest", "points", "auto"]
HINTS = """\
    # title: Sepsis in adults in the emergency room # the disease and the cases, for the report
    # threshold: {sensitivity: 0.99} # or {miss_cost: 10}; `predict` then uses it
    # prevalence: 0.05 # of the disease where the model will be used
    # reference: current # a model to beat, such as {kind: score, column: risk}
    # subgroups: [sex, age] # score each group apart
    # site: hospital # leave each site out in turn
    # external: {path: data/raw/other.csv} # or {column: site, values: [north]}
"""
# In place of these parts of the shipped file, which has the papers' own methods.
FOR_REAL_TABLES = {
    "network:": """\
network: # shared by all networks, so that they compete on equal settings
  hidden: 10 # hidden nodes
  trainer: calibrated # it chooses its own penalty; the papers' trainer is momentum
""",
    "reduct:": """\
reduct: # attribute reduction, for models with `inputs: reduct`
  discretisation: entropy # or equal_width, equal_frequency, none
  bins: 4
  search: approximate # it keeps what predicts; genetic and greedy give exact reducts
""",
    "  logistic:": "  logistic: {kind: logistic, c: [0.003, 0.01, 0.03, 0.1, 0.3, 1, 10, 100]}\n",
    "  logistic_tuned:": "  splines: {kind: logistic, splines: auto} # an equation with curves\n",
    "  auto:": "  auto: {kind: auto} # a network and boosted trees, blended inside each fold\n",
}
COX = "  cox: {kind: cox, splines: auto} # hazard ratios, with curves\n"
COMMENTS = {
    "path": "each run records this file with DVC",
    "label": "the column of diagnoses",
    "positive": "what sensitivity is about",
    "time": "follow-up, which is never a predictor",
    "horizon": "the risk is that of the event by this time",
    "competing": "events that rule it out",
    "id": "rows with one id stay in one fold",
    "dictionary": "labels, units, levels and possible ranges",
}
STATUS_COMMENTS = {"label": "how follow-up ended", "positive": "the event"}


def _shipped() -> tuple[str, str]:
    shared, _, studies = (HOME / "params.yaml").read_text("utf-8").partition("\nstudies:\n")
    return shared.replace(
        "docs/parameters.md", "The manual's parameters.md"
    ) + "\nstudies:\n", studies


def wisconsin_params() -> str:
    shared, studies = _shipped()
    first = re.sub(r"dictionary: \S+", f"dictionary: {DICTIONARY}", studies.partition("\n\n")[0])
    return shared + re.sub(r"path: .*", f"path: data/raw/{SAMPLE.name}", first, count=1) + "\n"


def study_name(folder: str) -> str:
    """
    >>> study_name("My-Study 2"), study_name("2024"), study_name("data")
    ('my_study_2', 'study', 'study')
    """
    name = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9]+", "_", folder.lower()))[:40].strip("_")
    return name if name and name not in RESERVED else "study"


def own_params(name: str, data: dict[str, Any], cases: Cases) -> str:
    require_cases(cases, FEWEST_FOLDS)
    shared = _shipped()[0]
    for section, lines in FOR_REAL_TABLES.items():
        shared = re.sub(
            rf"(?m)^{section}.*\n" + r"(?:  .*\n)*" * (section[0] != " "), lines, shared, count=1
        )
    if cases.follow_up:
        shared = re.sub(r"(?m)^(?=  splines:)", COX, shared, count=1)
    for setting, value in _suited(cases).items():
        section, key = setting.split(".")
        place = rf"(?m)^({section}:.*\n(?:  .*\n)*?  {key}: )\S+"
        shared = re.sub(place, rf"\g<1>{value}", shared, count=1)
    block, text = CommentedMap(data), io.StringIO()
    comments = COMMENTS | (STATUS_COMMENTS if cases.follow_up else {})
    for key in (key for key in comments if data.get(key)):
        block.yaml_add_eol_comment(comments[key], key, column=0)
    YAML().dump(block, text)
    return (
        f"{shared}  {name}:\n    data:\n{indent(text.getvalue(), ' ' * 6)}"
        f"    models: [{', '.join(_models(cases))}]\n{HINTS}"
    )


def _size(cases: Cases) -> float:
    """In rows. A wide table costs as much as a longer one of fifty columns."""
    return len(cases.y) * max(1, cases.inputs / 50)


def _suited(cases: Cases) -> dict[str, Any]:
    """Settings that depend on the table's size, never on a score."""
    large, huge = _size(cases) > LARGE, _size(cases) > HUGE
    return {
        "evaluation.folds": most_folds(cases, 5 if huge else 10),
        **({"evaluation.repeats": 1, "tuning.folds": 3} if large else {}),
        **({"ga.generations": 30} if huge else {}),
    }


def _models(cases: Cases) -> list[str]:
    models = [name for name in MODELS if name != "points" or len(cases.classes) == 2]
    width = slopes(Shape.of(cases))
    if cases.follow_up and width <= MOST_SLOPES:
        models[models.index("splines")] = "cox"
    elif width > MOST_BENT:  # It would have no curves.
        models.remove("splines")
    if len(cases.y) * _size(cases) <= HUGE**2:  # A kernel has a cell for each pair of rows.
        return models
    boosting = "boosting_tuned" if len(cases.y) > LONG_TABLE_ROWS else "boosting"
    return [boosting if name == "random_forest" else name for name in models if name != "svm"]
