"""The external test set, beside the cross-validation."""

from roughdx.report.incidence import incidence_chart
from roughdx.report.probabilities import curves

__all__ = ["curves", "incidence_chart"]
TITLE = "External validation"
PLACE = 30
NEEDS = "external_performance"
