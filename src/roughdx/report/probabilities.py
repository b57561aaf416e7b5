"""Calibration and decision curves, for cross-validation and for an external test set alike."""

from typing import Any

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import DASH_KEY, DASHED, lines, tooltips
from roughdx.report.view import NO_SKILL, View

_GUIDE = "#55636f"
# With more points than this on the two policies' lines, full dots would run together.
_MOST_DOTS = 50
_PERCENT = alt.Axis(format="~%", tickCount=5)


def curves(view: View, external: bool = False) -> Markup:
    prefix = "external_" if external else ""
    where = _where(prefix)
    classes = {row["truth"].value: row["truth"].text for row in view.rows(f"{prefix}calibration")}
    figures = [
        view.figure(
            _calibration(view, prefix, truth),
            f"Calibration{where} of {name}" if len(classes) > 1 else f"Calibration{where}",
            320,
        )
        for truth, name in classes.items()
        if view.rows(f"{prefix}calibration_curve", truth=truth)
    ]
    if view.rows(f"{prefix}decision"):
        figures.append(view.figure(_decision(view, prefix), f"Decision curves{where}", 280))
    return Markup().join(figures)


def _where(prefix: str) -> str:
    return ", external" if prefix else ""


def _calibration(view: View, prefix: str, truth: str) -> Any:
    """Each model's curve in its band, and below zero a spike for each bin of its risks."""
    bins = view.rows(f"{prefix}calibration_curve", truth=truth)
    points = [row for row in bins if "observed" in row]
    highest = max(row.get(name) or 0 for row in bins for name in ("expected", "observed_high"))
    # The risks of a rare outcome would fill only a corner of the whole square.
    top = next(top for top in (0.05, 0.1, 0.25, 0.5, 1) if highest <= top)
    floor, axis = -0.2 * top, alt.Axis(format="~%", values=[top * step / 5 for step in range(6)])
    title = view.words.risk_title("Predicted probability", truth)
    x = alt.X("expected:Q", title=title, axis=axis, scale=alt.Scale(domain=[0, top]))

    observed = "Observed risk" if view.rows("follow_up") else "Observed share"

    def y(field: str) -> alt.Y:
        scale = alt.Scale(domain=[floor, top], nice=False)
        return alt.Y(f"{field}:Q", title=observed + _where(prefix), axis=axis, scale=scale)

    ideal = alt.Chart(alt.sequence(0, 2)).transform_calculate(
        expected=f"{top} * datum.data", observed=f"{top} * datum.data"
    )
    diagonal = ideal.mark_line(color=_GUIDE, strokeDash=DASHED, strokeWidth=1)
    no_skill = view.rows("performance", model=NO_SKILL)[0]["model"].text
    spikes = (
        view.picked_marks(bins, "share", "expected", "start", "end")
        # The one spike of the model with no skill would dwarf the others.
        .transform_filter(alt.datum.model != no_skill)
        .transform_joinaggregate(tallest="max(share)")
        .transform_calculate(tip=f"{floor} * (1 - 0.9 * sqrt(datum.share / datum.tallest))")
        .mark_rule(strokeWidth=4, opacity=0.7)
        .encode(x, y("tip"), y2=alt.datum(floor))
        .encode(tooltip=tooltips(bins[0], "model", "start", "end", "share"))
    )
    layers = [diagonal.encode(x, y("observed")), spikes]
    if points:
        ends = ("observed_low", "observed_high")
        band = view.picked_marks(points, "observed", "expected", *ends)
        layers.append(
            band.mark_area(opacity=0.15, aria=False).encode(x, y(ends[0]), y2=f"{ends[1]}:Q")
        )
        curve = view.picked_marks(points, "observed", "expected", *ends).encode(
            x, y("observed"), tooltip=tooltips(points[0], "model", *ends, "expected", "observed")
        )
        # Dots would pass for observed groups, so they are unseen targets for a click, except where
        # a curve has one point and so no line.
        targets = (
            curve.transform_joinaggregate(points="count()", groupby=["model"])
            .mark_circle(size=80)
            .encode(opacity=alt.condition(alt.datum.points == 1, alt.value(1), alt.value(0)))
        )
        layers += [curve.mark_line(strokeWidth=2), targets]
    return alt.layer(*layers)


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
    return guides + lines(view, rows, x, y, clip=True, dot=10 if policies[_MOST_DOTS:] else 40)
