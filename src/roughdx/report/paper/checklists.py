"""The items of TRIPOD+AI (2024) in short words, and how far a study's draft answers each."""

from collections.abc import Iterator
from dataclasses import dataclass

from roughdx.provenance.facts import Fact
from roughdx.report.view import View

# Past this many inputs, the draft does not print an equation.
MOST_INPUTS = 40
# The item, its subject, the heading that answers it, and what is still the authors' to add.
# A heading after a condition's name answers the item only where `_conditions` says so.
_TRIPOD = """
1 | Title with the model's aim, population and outcome | Title | the population, if not named
2 | Abstract | Abstract | background, aims, setting, conclusions and registration
3a | Clinical context and existing models
3b | Who it is for, and where in their care
3c | Known inequalities in health
4 | Aims
5a | Sources of the data
5b | Dates of collection
6a | Setting and centres
6b | Eligibility
6c | Treatments received
7 | Cleaning and checks of the data | Missing data | other cleaning and checks, in each group
8a | Definition and timing of the outcome
8b | Who judged the outcome
8c | Blinding of the outcome
9a | Choice of candidate predictors | Predictors | why these were chosen
9b | Definition and measurement of predictors | units: Predictors | methods, timing and blinding
9c | Who judged the predictors
10 | Sample size | Sample size | how it came about
11 | Missing data | Missing data
12a | Use and division of the data | Validation
12b | Coding and scaling of predictors | Predictors
12c | Kinds of model, tuning and internal validation | Models | the reasons for these models
12d | Differences between clusters | sites: Statistical analysis
12e | Measures of performance | Statistical analysis | the reasons for these measures
12f | Method of updating | updated: Validation
12g | How predictions were computed | The model | where the model's file can be had
13 | Class imbalance | Models
14 | Fairness | subgroups: Statistical analysis | the reasons for these groups
15 | Output and thresholds | Statistical analysis | the reasons for the threshold or rule
16 | Development against evaluation data
17 | Ethical approval and consent
18a | Funding
18b | Conflicts of interest
18c | Protocol
18d | Registration
18e | Access to the data
18f | Access to the code | Data and code | where the bundle is
19 | Involvement of patients and the public
20a | Flow of participants | Participants | any follow-up, and exclusions before the file
20b | Their characteristics | Participants | dates, treatments and differences between groups
20c | Evaluation cases beside development cases | external: Participants
21 | Cases and events in each analysis | Participants | any counts for tuning and subgroups
22 | The full model | printed: The model | terms of use
23a | Performance with intervals | Performance
23b | Performance across clusters | sites: Subgroups and sites
24 | Results of updating | updated: External validation | the updated model in full
25 | Interpretation
26 | Limitations | Limitations | those of design and setting
27a | Poor or missing inputs in use | The model | local procedures
27b | What users must do and know
27c | Next steps
"""
# Where one of these fails, the analysis was not done. Any other item is left to the authors.
_ANALYSES = ("sites", "updated", "external")
# The heading and what is left to write, where follow-up lets the draft answer more.
_WITH_FOLLOW_UP = {
    "8a": ("Data source and outcome", "how it was established, and why this horizon"),
    "20a": ("Participants", "exclusions before the file"),
}


@dataclass(frozen=True)
class Item:
    """A line of the checklist. `heading` is where the draft answers it, in whole or in part."""

    number: str
    subject: str
    status: str
    heading: str = ""
    left: str = ""


def has_equation(view: View, model: str) -> bool:
    """Whether the model has an equation that is short enough for the draft."""
    inputs = view.rows("formula_inputs", model=model)
    return bool(view.rows("equation", model=model)) and len(inputs) <= MOST_INPUTS


def equation_models(view: View) -> list[Fact]:
    """The models whose equations the draft prints.

    One is the featured model. If that is the reference, readers also need the best new equation.
    """
    rivals = [row["model"] for row in view.rows("gains", reference=view.featured.value)]
    featured, rivals = (
        [model for model in models if has_equation(view, model.value)]
        for models in ([view.featured], rivals)
    )
    return featured + rivals[:1]


def _conditions(view: View) -> dict[str, object]:
    model = view.featured.value
    predictors = (row["attribute"].value for row in view.rows("cohort_differences"))
    return {
        "": True,
        "units": any(map(view.words.unit, predictors)),
        "sites": view.rows("sites", model=model),
        "subgroups": view.rows("subgroups", model=model),
        "updated": any(seen.rows("external_recalibration") for seen in view.external_sets),
        "external": view.external_sets,
        "printed": has_equation(view, model) or view.rows("card", model=model),
    }


def tripod(view: View) -> Iterator[Item]:
    holds = _conditions(view)
    for line in _TRIPOD.strip().splitlines():
        number, subject, place, left, *_ = (*line.split(" | "), "", "")
        condition, _, heading = place.rpartition(": ")
        if view.rows("follow_up"):
            heading, left = _WITH_FOLLOW_UP.get(number, (heading, left))
        if heading and holds[condition]:
            yield Item(number, subject, "In part" if left else "Answered", heading, left)
        else:
            yield Item(number, subject, "Not done" if condition in _ANALYSES else "Not answered")
