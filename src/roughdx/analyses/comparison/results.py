"""The figures that set a study's models against each other."""

from collections.abc import Mapping
from dataclasses import dataclass

from roughdx.analyses.comparison.censoring import censoring_table
from roughdx.analyses.comparison.choice import choice_tables
from roughdx.analyses.comparison.training import Notes, start_table
from roughdx.analyses.reducts.selection import selection_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimates
from roughdx.models.model import Model
from roughdx.provenance.facts import Row, Table


@dataclass(frozen=True)
class ComparedResults:
    """The results that the comparison reads.

    `gains` are the models' gains over the study's reference, and `calibration` their slopes and
    faults. `reducts` has the reduct of each training split, where models share one.
    """

    estimates: Estimates
    notes: Notes
    gains: list[Row]
    calibration: list[Row]
    reducts: Mapping[str, list[int]]


def comparison_tables(
    study: str, cases: Cases, results: ComparedResults, models: Mapping[str, Model], primary: str
) -> list[Table]:
    attributes = len(cases.features)
    tables = choice_tables(
        study, results.estimates, primary, models, attributes, results.gains, results.calibration
    )
    tables.append(start_table(study, results.notes, results.estimates, models))
    tables.append(censoring_table(study, cases))
    if results.reducts:
        tables += selection_tables(study, cases.features, list(results.reducts.values()))
    return tables
