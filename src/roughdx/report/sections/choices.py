"""What was chosen inside the training folds."""

TITLE = "Tuning choices"
PLACE = 46
NEEDS = "choices"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import table %}
<p>These models choose by a cross-validation inside each training fold, so their scores above
include the cost of choosing. A tuned model picks one candidate; a blend gives each one's log
odds a weight, and these need not add up to the whole.</p>
<div class="grid wide">
{% for model in v.rows("performance") if v.rows("choices", model=model.model.value) %}
{% set rows = v.rows("choices", model=model.model.value) %}
<div><h4>{{ model.model.text | name }}, in {{ rows[0].splits }} folds</h4>
{{ table(rows, ("candidate", "chosen", "weight", "final")) }}</div>
{% endfor %}
</div>
"""
