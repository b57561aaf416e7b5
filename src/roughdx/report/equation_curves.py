"""A chart of each curved attribute of an equation, for the report and the draft."""

from typing import Any

import altair as alt
from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import tooltips
from roughdx.report.colours import QUIET
from roughdx.report.view import View

# Values that span this factor get a logarithmic axis.
_SKEWED = 20
_STEEP = 1_000
# So few points make no curve, and are not joined.
_FEW_POINTS = 5


def equation_curves(view: View, model: str) -> Markup:
    """Draw the curves on one scale, so that a weak effect looks weak.

    A very steep curve gets a scale of its own, or it would flatten all the others.
    """
    curves: dict[str, list[Row]] = {}
    for row in view.rows("equation_curves", model=model):
        if row.get(_cells(row)[0]):
            curves.setdefault(row["attribute"].value, []).append(row)
    shared = [row for rows in curves.values() if not _is_steep(rows) for row in rows]
    figures = []
    for name, rows in curves.items():
        ratios = _ratios(rows if _is_steep(rows) else shared)
        chart = _curve(view, rows, [min(ratios) / 1.2, max(ratios) * 1.2])
        about = f"Curve of {view.words.label(name)} in {rows[0]['model'].text}"
        figures.append(view.figure(chart, about, 190))
    return Markup().join(figures)


def _cells(row: Row) -> tuple[str, str, str]:
    """The names of a point's ratio, which is of odds or of hazards, and of its band's ends."""
    name = "hazard_ratio" if "hazard_ratio" in row else "ratio"
    return name, f"{name}_low", f"{name}_high"


def _ratios(rows: list[Row]) -> list[float]:
    """Every ratio that is drawn, with the ends of its band."""
    return [ratio for row in rows for cell in _cells(row) if (ratio := row.get(cell))]


def _is_steep(rows: list[Row]) -> bool:
    return any(not 1 / _STEEP < ratio < _STEEP for ratio in _ratios(rows))


def _curve(view: View, rows: list[Row], domain: list[float]) -> Any:
    cell, *band_ends = _cells(rows[0])
    values = [row["value"].value for row in rows]
    is_skewed = 0 < _SKEWED * min(values) <= max(values)
    x = alt.X(
        "value:Q",
        title=rows[0]["attribute"].text,
        scale=alt.Scale(type="log", nice=False) if is_skewed else alt.Scale(zero=False, nice=False),
        axis=_log_axis(min(values), max(values)) if is_skewed else alt.Axis(tickCount=5),
    )
    ratio: dict[str, Any] = {
        "title": rows[0][cell].about["label"],
        "scale": alt.Scale(type="log", domain=domain, nice=False, clamp=True),
        "axis": _log_axis(*domain),
    }
    ends = band_ends if all(end in row for row in rows for end in band_ends) else []
    is_by_class = len({row.get("truth") for row in rows}) > 1
    base = view.marks(rows, cell, "value", "truth", *ends).encode(
        x=x, color=view.colour(rows, "truth") if is_by_class else alt.value(view.shade(rows[0]))
    )
    no_effect = alt.Chart(alt.sequence(1, 2)).mark_rule(color=QUIET, strokeDash=[5, 3])
    layers = [no_effect.encode(y=alt.Y("data:Q", **ratio))]
    is_stepped = len(set(values)) <= _FEW_POINTS
    if ends:
        band = base.mark_rule(strokeWidth=2) if is_stepped else base.mark_area(opacity=0.18)
        layers.append(band.encode(y=alt.Y(f"{ends[0]}:Q", **ratio), y2=ends[1]))
    dots = alt.OverlayMarkDef(size=14, opacity=1)
    marks = (
        base.mark_circle(size=60, opacity=1)
        if is_stepped
        else base.mark_line(point=dots, strokeWidth=1.5)
    )
    line = marks.encode(
        y=alt.Y(f"{cell}:Q", **ratio), tooltip=tooltips(rows[0], "truth", "value", cell, *ends)
    )
    return alt.layer(*layers, line)


def _log_axis(low: float, high: float) -> alt.Axis:
    digits = (1, 2, 5) if high < 300 * low else (1,)
    ticks = [float(f"{digit}e{power}") for power in range(-30, 31) for digit in digits]
    return alt.Axis(values=[tick for tick in ticks if low <= tick <= high], format=",.5~g")
