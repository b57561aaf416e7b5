"""All the cross-validated figures that depend on one model alone."""

from typing import Any

from roughdx.analyses.comparison.curves import curve_tables, risk_table
from roughdx.analyses.comparison.fold_scores import fold_tables
from roughdx.analyses.comparison.performance import class_tables, performance_table
from roughdx.analyses.comparison.training import error_curves
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimates, estimates
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class
from roughdx.provenance.facts import Table


def score_model(
    study: str, model: str, cases: Cases, predictions: Predictions, notes: list[dict[str, Any]]
) -> tuple[list[Table], Estimates]:
    """The model's facts, and the estimates by which it is compared with others."""
    named, estimated = (
        {model: predictions},
        {model: estimates(by_likeliest_class(predictions), cases)},
    )
    outcome = outcome_of(cases)
    tables = [
        performance_table(study, outcome, named, estimated),
        *fold_tables(study, estimated, cases),
        *class_tables(study, outcome, named),
        *curve_tables(study, outcome, named),
        risk_table(study, outcome, named),
        *error_curves(study, {model: notes}),
    ]
    return tables, estimated
