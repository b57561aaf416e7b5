"""The items of TRIPOD+AI (2024) and the analysis questions of PROBAST+AI (2025), in short words."""

from collections.abc import Iterator

from roughdx.report.view import View

AUTHORS = "For the authors"
# The item, its subject, the heading that answers it, and what is still the authors' to add.
# A heading after a table's name is there only if the study has that table.
_TRIPOD = """
1 | Title with the model's aim, population and outcome | Title | the population
2 | Abstract | Abstract | background and setting
3a | Clinical context and existing models
3b | Who it is for, and where in their care
3c | Known inequalities in health
4 | Aims
5a | Sources of the data
5b | Dates of collection
6a | Setting and centres
6b | Eligibility
6c | Treatments received
7 | Cleaning and checks of the data | Data and preparation | any earlier cleaning
8a | Definition and timing of the outcome
8b | Who judged the outcome
8c | Blinding of the outcome
9a | Choice of candidate predictors | Predictors | why these were collected
9b | Definition and measurement of predictors | Predictors | units, timing and blinding
9c | Who judged the predictors
10 | Sample size | Sample size | how it came about
11 | Missing data | Data and preparation | why values are missing
12a | Use and division of the data | Validation
12b | Coding and scaling of predictors | Predictors
12c | Kinds of model, tuning and internal validation | Models | the reasons for them
12d | Differences between clusters | site_sizes: Subgroups and sites
12e | Measures of performance | Statistical analysis
12f | Method of updating | external_recalibration: External validation
12g | How predictions were computed | The model
13 | Class imbalance | Models
14 | Fairness | subgroup_sizes: Subgroups and sites | the reasons for these groups
15 | Output and thresholds | Statistical analysis
16 | Development against evaluation data | external_account: Cases | differences in setting
17 | Ethical approval and consent
18a | Funding
18b | Conflicts of interest
18c | Protocol
18d | Registration
18e | Access to the data | Data and code | who may have them
18f | Access to the code | Data and code | where the bundle is
19 | Involvement of patients and the public
20a | Flow of participants | Cases
20b | Their characteristics | Cases | dates and treatments
20c | Evaluation cases beside development cases | external_account: Cases
21 | Cases and events in each analysis | Cases
22 | The full model | The model | terms of use
23a | Performance with intervals | Performance
23b | Performance across clusters | site_sizes: Subgroups and sites
24 | Results of updating | external_recalibration: External validation
25 | Interpretation
26 | Limitations | Limitations | those of design and setting
27a | Poor or missing inputs in use | The model | local procedures
27b | What users must do and know
27c | Next steps
"""


def tripod(view: View) -> Iterator[tuple[str, str, str | None, str]]:
    """Yield each TRIPOD+AI item, its subject, any heading that answers it, and what is left."""
    for line in _TRIPOD.strip().splitlines():
        item, subject, place, left, *_ = (*line.split(" | "), "", "")
        needs, _, heading = place.rpartition(": ")
        if not heading or (needs and not view.rows(needs)):
            yield item, subject, None, f"{AUTHORS}: not done in this analysis" if needs else AUTHORS
        else:
            yield item, subject, heading, f"{AUTHORS}: {left}" if left else ""
