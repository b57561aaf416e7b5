"""Thresholds and predictive values."""

TITLE = "Threshold"
PLACE = 42
NEEDS = "leader"
ANCHOR = "demand"
TEMPLATE = """
{% from "parts.html" import table %}
{% set asked = v.row("demand") %}
{% if v.rows("threshold") %}
<p>A case is called {{ v.row("threshold").positive }} when its probability reaches a threshold. Each
training fold set its own,
{% if "sensitivity" in asked %}to find {{ asked.sensitivity }} of those cases.
{% else %}for the least cost when a miss counts as {{ asked.miss_cost }} false alarms, at
{{ "the stated prevalence" if "prevalence" in asked else "this table's prevalence" }}.
{% endif %}
This is what they achieved on the cases held out. The saved threshold, which <code>predict</code>
uses, was set in the same way on all the cases.</p>
{% if "most" in asked %}
<p class="warning">A training fold has as few as {{ asked.positives }} such cases, which support a
sensitivity of at most {{ asked.most }}. The threshold there is the lowest of their scores, and
rests on one patient.</p>
{% endif %}
{{ table(v.rows("threshold"), ("model", "sensitivity", "specificity", "verdict", "cost", "lowest",
         "highest", "final")) }}
<p class="note">These are the models that the study gave a threshold. The lowest and the highest are
those of the training folds. The papers' experiments give a case to its likelier class.</p>
{% elif v.rows("per_class") %}
<p>A threshold is for two classes. Here each case is given to its likeliest class.</p>
{% else %}
<p>No threshold was set, so a case is called positive when its risk is above a half. Where a miss is
worse than a false alarm, give the study a <code>threshold</code> in params.yaml, for a sensitivity
or for the cost of a miss. Each training fold then sets its own.</p>
{% endif %}
{% if v.rows("predictive") %}
<h4>Predictive values at a prevalence of {{ asked.prevalence }}</h4>
<p>The chance that a positive call (PPV) or a negative call (NPV) is right, if sensitivity and
specificity carry over to those patients.</p>
{{ table(v.rows("predictive"), ("model", "rule", "ppv", "npv")) }}
{% endif %}
"""
