"""The models that can be worked out by hand."""

from roughdx.report.calculator.models import offered
from roughdx.report.sections.importance import LEVELS, numbered

__all__ = ["LEVELS", "numbered", "offered"]
TITLE = "Score card and equation"
PLACE = 44
NEEDS = "formulas"
TEMPLATE = """
{% from "parts.html" import card, figure, table %}
{% from "doubts.html" import standing %}
{% set calculators = offered(v.page.facts, v.study) %}
{% set recommended = v.row("leader").get("recommended") %}
{% if calculators %}
{% if not recommended %}<p class="warning">No model is recommended, so do not use these on patients.
They show only what was fitted, as do
{% elif calculators[0].model.value != recommended %}<p class="warning">The recommended model,
{{ v.featured }}, has no calculator, so use <code>roughdx predict</code>. The models here are not
the recommended one. They are in
{% elif v.rows("cautions", model=recommended, severity="grave") %}<p>Read the cautions before you
use {{ v.featured }}. It comes first in
{% else %}<p>For the clinic, {{ v.featured }} comes first in{% endif %}
{{ v.file("calculator.html") }}, which works offline on a phone, and
{{ v.file("calculator.xlsx") }}. Both give the cautions about each model.</p>
{% else %}<p>These models read no attribute, or too many for a calculator.</p>{% endif %}
{% for formula in v.rows("formulas", form="card") if v.rows("card", model=formula.model.value) %}
{% set model = formula.model.value %}
<h4>{{ formula.model.text | name }}</h4>
{{ standing(v, model) }}
{% set cost = v.row("card_cost", model=model) %}
<p>Add up the points, and read the risk of {{ v.rows("classes")[1].name }} from the total.
{% if cost %}Against the top-scoring model, {{ cost.leader }}, it gives up {{ figure(cost, "auc") }}
of AUC and {{ figure(cost, "brier") }} of Brier score. These intervals are for this pair alone.
Allowing for the number of models, its verdict is
“{{ v.row("standing", model=model).verdict }}”.
{% else %}No other model scored better.{% endif %}
Those scores are of cards that each training fold made for itself; this one is from all cases.</p>
<div class="grid">
{{ card(v, model) }}
<div><dl class="totals">{% for row in v.rows("card_risks", model=model) %}
<div><dt>{{ row.total }} point{{ "s" if row.total.value != 1 }}</dt><dd>{{ row.risk }}</dd></div>
{% endfor %}</dl></div>
</div>
{% endfor %}
{% for formula in v.rows("formulas", form="equation") %}
{% set model = formula.model.value %}
<details{{ " open" if model == v.featured.value and formula.terms.value <= 20 }}>
<summary>The equation of {{ formula.model.text | name }}</summary>
{{ standing(v, model) }}
{% if v.rows("intercepts", model=model) %}
<p>Start from the intercept. Add each coefficient times its attribute's value or, for a level, the
coefficient itself. The sum is the log odds against {{ v.row("classes").name }}, so
{% if v.rows("per_class") %}a class's probability is exp(its sum), over one plus those of all sums.
{% else %}the risk is exp(sum) over one plus exp(sum).{% endif %}
A level that is not listed adds nothing.
{% if "caveat" in formula %}There are no intervals, because {{ formula.caveat }}.{% endif %}</p>
{% for start in v.rows("intercepts", model=model) %}
<p>The intercept for {{ start.truth }} is <strong>{{ start.intercept }}</strong>.</p>
{% set terms = v.rows("equation", model=model, truth=start.truth.value) %}
{% if terms %}
{{ table(terms, ("attribute", "level", "coefficient", "odds", "step", "stepped"), false) }}
{% endif %}
{% endfor %}
{% if v.rows("formula_inputs", model=model) %}
<p>A missing value is filled in as follows, and so is a level that very few patients have. An
attribute that sets only very few patients apart from the rest is left out.</p>
{{ table(v.rows("formula_inputs", model=model), ("attribute", "fill", "level", "low", "high")) }}
{% endif %}
{% else %}<p>It has {{ formula.terms }} terms, which are too many to print.</p>{% endif %}
</details>
{% endfor %}
{% if numbered(v.rows("card") + v.rows("equation")) %}
<p class="note">{{ LEVELS }} The calculators name them.</p>{% endif %}
"""
