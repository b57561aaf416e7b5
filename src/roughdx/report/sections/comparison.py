"""The headline comparison."""

from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import intervals
from roughdx.report.view import View

TITLE = "Which could be the best"
PLACE = 10
NEEDS = "performance"
TEMPLATE = """
{% from "parts.html" import cell %}
{% set design, choice = v.row("cv_design"), v.row("leader") %}
<p>Each model was tested on {{ design.cases }} cases by cross-validation in {{ design.folds }}
stratified folds, with {{ design.repeats }} repeat{{ "s" if design.repeats.value > 1 }}. All models
share the folds. {{ v.row("grouping").text }}
Small figures are {{ design.level }} intervals.
{% if v.rows("per_class") %}Each figure but accuracy and MCC is a mean over the classes.{% endif %}
</p>
<p>Models are ranked by {{ choice.score }}. The Brier score is the mean squared error of the risks,
so lower is better. “No skill” gives every case the training rows' share of each class, and skill is
the share of the way from there to a perfect score. The comparisons pair the patients, and allow for
unstable learners and for the number of models.</p>
{% set standing = ("skill", "gain", "useful", "gap", "most", "verdict") %}
{% set risks = ("brier", "auc") %}
<div class="scroll"><table>
<thead><tr><th>Model</th>
{% for metric in risks %}
<th>{{ v.row("performance").table.columns[metric].label | name }}</th>{% endfor %}
{% for column in standing %}{% set about = v.row("standing").table.columns[column] %}
<th class="{{ about.style }}">{{ about.label }}</th>{% endfor %}</tr></thead>
{% for row in v.rows("performance") %}
<tr>{{ cell(row, "model") }}{% for metric in risks %}{{ cell(row, metric) }}{% endfor %}
{% for column in standing %}
{{ cell(v.row("standing", model=row.model.value), column, false) }}{% endfor %}</tr>
{% endfor %}
</table></div>
<p class="note">The verdicts are by the {{ choice.score }} alone. The interval under
“Ahead of no skill” allows for the number of models, and is above zero just when a model is clearly
better. The intervals of the scores themselves neither pair the patients nor allow for that number,
so two can overlap although one model is clearly behind.</p>
{% if ranks_without_skill(v) %}
<p class="note">The AUC's interval is above a half for
{% for row in ranks_without_skill(v) %}{{ row.model.text | name }}, {% endfor %}yet the verdict
against no skill is “not clearly better”. {% if choice.metric.value != "auc" %}The AUC judges only
the order of the patients: a model can order them better than chance, and still have no clearly
better {{ choice.score }}. {% endif %}The AUC's interval is for one model taken alone, so among
several models one can pass a half by chance.</p>
{% endif %}
<p class="note">With no skill the AUC falls a little below a half, because a fold with more of a
class leaves less of it to train on.</p>
<details><summary>Each model's {{ "Brier score" if choice.metric.value == "auc" else "AUC" }}, as a
chart</summary>
<div class="grid">{{ dots(v, "brier" if choice.metric.value == "auc" else "auc") }}</div></details>
"""


def ranks_without_skill(view: View) -> list[Row]:
    """The models whose AUC looks better than chance, although their verdict is not."""
    unproven = {row["model"].value for row in view.rows("standing", useful="not clearly better")}
    rows = (row for row in view.rows("performance") if row["model"].value in unproven)
    return [row for row in rows if (row.get("auc_low") or 0) > 0.5]


def overview(view: View) -> Markup:
    """The one chart of the first screen."""
    return dots(view, view.rows("leader")[0]["metric"].value, floor=True)


def dots(view: View, metric: str, floor: bool = False) -> Markup:
    """With the `floor`, it also has the model with no skill, where that has an interval."""
    rows = [row for row in view.rows("performance") if f"{metric}_low" in row]
    rows = [row for row in rows if floor or row["model"].value != "no_skill"]
    chart, height = intervals(view, rows, metric), min(30 * len(rows), max(20 * len(rows), 280))
    return view.figure(
        chart, f"Each model's {rows[0][metric].about['label']}, with its interval", height
    )
