"""The external test set, beside the cross-validation."""

from roughdx.report.probabilities import curves

__all__ = ["curves"]
TITLE = "External validation"
PLACE = 30
NEEDS = "external_performance"
