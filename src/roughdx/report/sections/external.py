"""The external test set, beside the cross-validation."""

from roughdx.report.probabilities import curves

__all__ = ["curves"]
TITLE = "External validation"
PLACE = 30
NEEDS = "external_performance"
TEMPLATE = """
{% from "parts.html" import calibration_table, cell, only_picked, table %}
{% from "cases.html" import recalibration %}
{% from "gains.html" import filled_in, gains %}
{% macro beside(metrics) %}
<div class="scroll"><table>
<thead><tr><th rowspan="2">Model</th>
{% for metric in metrics %}
<th colspan="2">{{ v.row("performance")[metric].about.label }}</th>{% endfor %}</tr>
<tr>{% for metric in metrics %}<th>Cross-validated</th><th>External</th>
{% endfor %}</tr></thead>
{% for row in v.rows("performance") %}
<tr{{ v.of(row) }}>{{ cell(row, "model") }}{% for metric in metrics %}
{{ cell(v.calls(row.model.value), metric) }}
{{ cell(v.calls(row.model.value, true), metric) }}{% endfor %}</tr>
{% endfor %}
</table></div>
{% endmacro %}
{% set set = v.row("external_account") %}
<p>Each model was fitted on all the study's cases, and then tested on {{ set.cases }} external ones
in {{ set.groups }} independent groups ({{ set.overlap }}).
{% if set.unlabelled.value %}Another {{ set.unlabelled }} had no label.{% endif %}

{% if set.missing.value %}Missing cells{{ " and any of a new category" if "unseen" not in set }},
filled in from the study: {{ set.missing }}.{% endif %}

{% if set.get("unseen") %}Cells of a new category, taken as missing: {{ set.unseen }}.{% endif %}

{% if v.rows("per_class") %}Each figure but accuracy is a mean over the classes.{% endif %}</p>
{% if v.rows("external_strange") %}{{ table(v.rows("external_strange"), ("name", "way", "count")) }}
{% endif %}
{{ beside(("brier", "auc", "sensitivity", "specificity", "accuracy")) }}
<p class="note">Calls are made as <code>predict</code> makes them,
by a model's threshold if it has one. Models are chosen by cross-validation alone, so another may
score better here. {{ only_picked() }}</p>
{% if "recommended" not in v.row("leader") %}
<p class="note">These intervals are each for one model, and do not allow for how many were tried. An
external AUC above a half is a reason to study that model further, but no model is recommended.</p>
{% endif %}
{% if not v.rows("per_class") %}
<h4>Calls on the external cases</h4>
{{ table(v.rows("external_calls"), ("model", "threshold", "missed", "positives", "false_alarms",
         "negatives", "benchmark_specificity"), v=v) }}
{% endif %}
{% if v.rows("external_gains") %}
<h4>Against the reference, on the external cases</h4>
<p>What each model gains over {{ v.row("external_gains").reference }}. Both are tested on the same
patients, so a gain can be clear even where their own intervals above overlap.</p>
{{ filled_in(v.row("external_reference_missing")) }}
{{ gains(v.rows("external_gains")) }}
{% endif %}
<h4>Probabilities on the external cases</h4>
<div class="grid">{{ curves(v, true) }}</div>
{{ calibration_table(v, "external_calibration") }}
<h4>Recalibration</h4>
<p>{{ recalibration(v) }}</p>
{% if v.rows("external_recalibration") %}
{{ table(v.rows("external_recalibration"),
         ("model", "before", "after", "gain", "intercept", "slope"), v=v) }}
{% endif %}
"""
