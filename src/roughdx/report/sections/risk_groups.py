"""The cumulative incidence in groups of predicted risk."""

from roughdx.report.incidence import incidence_chart

__all__ = ["incidence_chart"]
TITLE = "Incidence by risk group"
PLACE = 42
NEEDS = "risk_groups"
