"""The settings that were tried, and the best one's skill once its luck is taken off."""

import math

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import DASHED, percent, tooltips
from roughdx.report.colours import INK
from roughdx.report.view import WRAPPED, View

TITLE = "What was tried"
PLACE = 17
NEEDS = "tries"


def sweep(view: View) -> Markup:
    """Each try's skill against the setting with the most values, and the corrected skill."""
    rows = view.rows("tries_swept")
    setting, values = rows[0]["setting"].value, sorted({row["value"].value for row in rows})
    numbers = [_number(value) for value in values]
    if all(map(math.isfinite, numbers)):
        is_wide = 0 < 30 * min(numbers) < max(numbers)
        scale = alt.Scale(type="log") if is_wide else alt.Scale(zero=False)
        across = alt.X("value:Q", title=setting, scale=scale).axis(format="~g", tickCount=5)
    else:
        axis = alt.Axis(labelAngle=0, labelExpr=WRAPPED, labelOverlap=True)
        across = alt.X("value:O", title=setting, sort=sorted(values, key=_number), axis=axis)
    dots = view.marks(rows, "skill", "value").mark_circle(size=70, color=INK, opacity=0.75)
    dots = dots.encode(
        x=across, y=percent("skill", "Skill"), tooltip=tooltips(rows[0], "value", "skill")
    )
    summary = view.rows("tries")
    corrected = view.marks(summary, "corrected").mark_rule(strokeDash=DASHED, color=INK)
    corrected = corrected.encode(
        y=percent("corrected", "Skill"), tooltip=tooltips(summary[0], "corrected")
    )
    return view.figure(dots + corrected, "Skill by the swept setting")


def _number(text: str) -> float:
    """The value as a number. Any other value is infinite, so that it sorts last."""
    try:
        return float(text)
    except ValueError:
        return math.inf
