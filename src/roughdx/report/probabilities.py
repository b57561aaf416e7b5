"""Calibration and decision curves, for cross-validation and for an external test set alike."""

from typing import Any

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import DASH_KEY, DASHED, lines, tooltips
from roughdx.report.view import View

_GUIDE = "#55636f"
_PERCENT = alt.Axis(format="~%", tickCount=5)


def curves(view: View, external: bool = False) -> Markup:
    prefix = "external_" if external else ""
    where = _where(prefix)
    classes = {row["truth"].value: row["truth"].text for row in view.rows(f"{prefix}calibration")}
    figures = [
        view.figure(
            _calibration(view, prefix, truth),
            f"Calibration{where} of {name}" if len(classes) > 1 else f"Calibration{where}",
            280,
        )
        for truth, name in classes.items()
    ]
    if view.rows(f"{prefix}decision"):
        figures.append(view.figure(_decision(view, prefix), f"Decision curves{where}", 280))
    return Markup().join(figures)


def _where(prefix: str) -> str:
    return ", external" if prefix else ""


def _calibration(view: View, prefix: str, truth: str) -> Any:
    rows, whole = view.rows(f"{prefix}calibration_curve", truth=truth), alt.Scale(domain=[0, 1])
    title = f"Predicted probability of {view.words.event(truth)}"
    x = alt.X("expected:Q", title=title, axis=_PERCENT, scale=whole)
    y = alt.Y("observed:Q", title="Observed share" + _where(prefix), axis=_PERCENT, scale=whole)
    ideal = alt.Chart(alt.sequence(0, 2)).transform_calculate(
        expected="datum.data", observed="datum.data"
    )
    diagonal = ideal.mark_line(color=_GUIDE, strokeDash=DASHED, strokeWidth=1).encode(x=x, y=y)
    return diagonal + lines(view, rows, x, y, "model", "count", "observed_low", "observed_high")


def _decision(view: View, prefix: str) -> Any:
    rows, policies = view.rows(f"{prefix}decision"), view.rows(f"{prefix}policies")
    x = alt.X("risk:Q", title=rows[0]["risk"].about["label"], axis=_PERCENT)
    # Below zero a policy does harm, and how much is of no interest.
    scale = alt.Scale(domainMin=-0.05, nice=False)
    y = alt.Y("benefit:Q", title="Net benefit" + _where(prefix), scale=scale)
    guides = (
        view.marks(policies, "benefit", "risk", "policy")
        .mark_line(color=_GUIDE, strokeWidth=1.5, clip=True)
        .encode(
            x=x,
            y=y,
            strokeDash=alt.StrokeDash("policy:N", legend=DASH_KEY).scale(range=[[6, 3], [2, 2]]),
            tooltip=tooltips(policies[0], "policy"),
        )
    )
    return guides + lines(view, rows, x, y, clip=True)
