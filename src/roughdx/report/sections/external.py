"""The external test set, beside the cross-validation."""

from roughdx.report.incidence import incidence_chart
from roughdx.report.probabilities import curves
from roughdx.report.table_one import heads, lines

__all__ = ["curves", "heads", "incidence_chart", "lines"]
TITLE = "External validation"
PLACE = 30
FOR_EACH_SET = True
NEEDS = "external_performance"
