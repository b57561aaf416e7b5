"""Calibration and net benefit."""

from roughdx.report.probabilities import curves

__all__ = ["curves"]
TITLE = "Probabilities"
PLACE = 50
NEEDS = "calibration"
TEMPLATE = """
{% from "parts.html" import calibration_table %}
<p>A calibrated model lies on the dashed diagonal, with a slope of one and an intercept of zero. A
lower slope means that it is too sure, and a positive intercept that it understates the risk.
{% if v.rows("decision") %}On the decision curves, a model is useful at the risks where it lies
above both treating all and treating none.{% endif %}</p>
<div class="grid">{{ curves(v) }}</div>
{{ calibration_table(v, "calibration") }}
"""
