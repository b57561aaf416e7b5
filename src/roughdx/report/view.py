"""What a section is handed: one study's facts, and a place to put charts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any
from urllib.parse import quote

import altair as alt
from markupsafe import Markup

from roughdx.provenance.external_sets import seen_from, set_names
from roughdx.provenance.facts import Fact, Facts, Row
from roughdx.report.colours import INK, QUIET, coloured
from roughdx.report.wording import WordedFacts, study_of
from roughdx.report.words import Words

NO_SKILL = "no_skill"
# A Vega expression that breaks a label into lines of up to 24 characters, at spaces if it can.
WRAPPED = (
    r"split(trim(replace(datum.label, regexp('(.{1,24})(?: +|$)|(.{24})', 'g'), '$1$2\n')), '\n')"
)
# Two columns of labels that are no longer than this fit under the narrowest chart.
_SHORT_LABEL = 10
_LOOK = {
    "autosize": {"type": "fit-x", "contains": "padding"},
    "config": {
        "font": "system-ui, sans-serif",
        "axis": {"labelFontSize": 11, "labelLimit": 150, "gridColor": "#e8ebee", "titleLimit": 300}
        | {"labelSeparation": 4, "titleFontSize": 12, "titleFontWeight": 600},
        "legend": {"labelFontSize": 11, "symbolOpacity": 1, "labelLimit": 0, "symbolLimit": 0}
        | {"layout": {"bottom": {"direction": "vertical", "margin": 6}}},
        "view": {"stroke": None},
    },
}
# For each category, the names of the levels that enough patients have, by their numbers.
Levels = dict[str, dict[int, str]]


class Page:
    """Collects the charts of a page, and the facts that it shows."""

    def __init__(self, facts: Facts, levels: Levels | None = None):
        """`levels` gives names to the levels that the facts call only by their numbers."""
        self.facts, self.levels = WordedFacts(facts), levels or {}
        self.words = cache(partial(Words, facts))  # By study.
        self.templates: Any = None
        self.shown: dict[str, Fact] = {}
        self.charts: list[dict[str, Any]] = []
        # Of the chart that is being made: its marks, and the models that the picker can show.
        self.datasets: dict[str, list[dict[str, Any]]] = {}
        self.pickable: list[str] = []
        self.is_filtered = False  # Whether it leaves out the models that are not picked.

    def text(self, fact: Fact) -> str:
        """A fact's text, with the meaning of a numbered level if this page may name it."""
        attribute = fact.row.get("attribute")
        level = self.levels.get(attribute, {}).get(fact.row.get("code"))
        if fact.column != "level" or level is None:
            return fact.text
        return self.words(study_of(fact.row)).level(attribute, level)

    def show(self, value: Any) -> Any:
        """Turn a fact into a link to its trace. Jinja calls this on all that a template prints."""
        if not isinstance(value, Fact):
            return value
        style = value.about["style"]
        if style == "name":
            return name(self.text(value))
        if style == "sentence":
            return Markup().join(map(self.show, self.facts.parts(value)))
        self.shown[value.id] = value
        link = Markup('<a class="{1}" data-fact="{0}" href="#{0}">{2}</a>')
        return link.format(value.id, style, value.text)


def name(text: str) -> Markup:
    """Mark text as the name of a study, class or column, whose digits are not a result."""
    return Markup('<span data-exempt="name">{}</span>').format(text)


@dataclass(frozen=True)
class View:
    """One study's facts, and the means to draw its charts. Templates know it as `v`."""

    page: Page
    study: str
    external_set: str = ""

    @property
    def external_sets(self) -> list["View"]:
        """A view for each external set, in which it looks like the study's only one."""
        return [replace(self, external_set=key) for key in set_names(self.page.facts, self.study)]

    def rows(self, table: str, **where: Any) -> list[Row]:
        return seen_from(self.external_set, self.page.facts.table(self.study, table, **where))

    def row(self, table: str, **where: Any) -> Row | None:
        return next(iter(self.rows(table, **where)), None)

    @property
    def words(self) -> Words:
        return self.page.words(self.study)

    @property
    def title(self) -> str:
        return self.rows("about")[0].get("title") or self.study

    @property
    def featured(self) -> Fact:
        """The recommended model or, where none is, the one that scored best."""
        return self.rows("recommendation")[0]["model"]

    @cached_property
    def picked(self) -> list[str]:
        """The titles of the models that charts show at first."""
        reference = [row["reference"] for row in self.rows("gains")[:1]]
        no_skill = self.rows("performance", model=NO_SKILL)[0]["model"]
        return list(dict.fromkeys(model.text for model in (self.featured, *reference, no_skill)))

    @cached_property
    def colours(self) -> dict[str, str]:
        """Each model's colour by its title. The models shown at first get the plainest ones."""
        titles = [row["model"].text for table in ("models", "learning") for row in self.rows(table)]
        no_skill = self.rows("performance", model=NO_SKILL)[0]["model"].text
        return coloured(title for title in self.picked + titles if title != no_skill) | {
            no_skill: INK
        }

    def calls(self, model: str, external: bool = False) -> Row | None:
        """A model's metrics by the rule that `predict` uses."""
        prefix = "external_" if external else ""
        return self.row(f"{prefix}threshold", model=model) or self.row(
            f"{prefix}performance", model=model
        )

    def marks(self, rows: list[Row], fact: str, *others: str) -> alt.Chart:
        """A chart with a mark for each row, which stands for the fact in column `fact`."""
        values = []
        for row in rows:
            self.page.shown[row[fact].id] = row[fact]
            cells = {column: _plotted(row[column]) for column in (fact, *others) if column in row}
            values.append({"fact": row[fact].id, **cells})
        # Named, so that Altair does not copy the values at each step.
        data = f"marks{len(self.page.datasets)}"
        self.page.datasets[data] = values
        return alt.Chart(alt.NamedData(name=data))

    def picked_marks(self, rows: list[Row], fact: str, *others: str) -> alt.Chart:
        """Like `marks`, but coloured by model, and only for the models that the reader picks."""
        chart = self.marks(rows, fact, "model", *others)
        colour = alt.Color("model:N", scale=self._picking(rows), legend=_legend(self.page.pickable))
        self.page.is_filtered = True
        return chart.transform_filter("indexof(shown, datum.model) >= 0").encode(color=colour)

    def picked_out(self, rows: list[Row]) -> Any:
        """A colour for a chart that has every model on an axis. Those not picked are grey."""
        self._picking(rows)
        return alt.value(alt.expr(f"shades[indexof(shown, datum.model)] || '{QUIET}'"))

    def _picking(self, rows: list[Row]) -> dict[str, Any]:
        """Register the rows' models with the picker, and return a colour scale that follows it."""
        self.page.pickable = list(dict.fromkeys(row["model"].text for row in rows))
        shades = [{"expr": f"shades[{index}]"} for index in range(len(self.page.pickable))]
        return {"domain": {"expr": "shown"}, "range": shades}

    def colour(self, rows: list[Row], by: str) -> alt.Color:
        """Return a fixed colour for each value of `by`, for a chart that ignores the picker."""
        names = dict.fromkeys(row[by].text for row in rows)
        colours = (
            {title: self.colours[title] for title in names} if by == "model" else coloured(names)
        )
        scale = {"domain": list(colours), "range": list(colours.values())}
        return alt.Color(f"{by}:N", scale=scale, legend=_legend(names))

    def shade(self, row: Row) -> str:
        return self.colours[row["model"].text]

    def of(self, row: Row) -> Markup:
        """The attributes of an element that is on show only while the row's model is picked."""
        title = row["model"].text
        unpicked = Markup() if title in self.picked else Markup(' class="unpicked"')
        return Markup(' data-model="{}"').format(title) + unpicked

    def file(self, file: str, anchor: str = "") -> Markup:
        """A link to a file of the study's folder, beside the report, or to an `anchor` in it."""
        address = f"{self.study}/{file}" + (f"#{quote(anchor)}" if anchor else "")
        return Markup('<a data-exempt="file" href="{}">{}</a>').format(address, file)

    def figure(self, chart: Any, about: str, height: int = 240) -> Markup:
        """Add a chart to the page, and return the element that the browser draws it in."""
        about += f", {self.external_set}" if self.external_set else ""
        sized = chart.properties(width="container", description=about)
        # Validation would take longer than all the rest; the tests draw every chart instead.
        spec = sized.to_dict(validate=False) | _LOOK | {"datasets": self.page.datasets}
        if models := self.page.pickable:
            shown = [title for title in models if title in self.picked]
            # A file for a paper has no picker, and must not be empty.
            if not shown and self.page.is_filtered:
                shown = models
            values = {"shown": shown, "shades": [self.colours[title] for title in shown]}
            spec["params"] = [{"name": key, "value": value} for key, value in values.items()]
            spec["usermeta"] = {"models": models, "filtered": self.page.is_filtered}
        self.page.charts.append(spec | {"height": height})
        self.page.datasets, self.page.pickable, self.page.is_filtered = {}, [], False
        box = '<div class="chart" data-chart="{}" role="group" aria-label="{}"'
        box += ' style="--plot: {}px"></div>'
        return Markup(box).format(len(self.page.charts) - 1, about, height)


def _legend(labels: Iterable[str]) -> dict[str, Any]:
    columns = 2 if max(map(len, labels), default=0) <= _SHORT_LABEL else 1
    return {"title": None, "orient": "bottom", "columns": columns, "labelExpr": WRAPPED}


def _plotted(fact: Fact) -> Any:
    return fact.text if fact.about["style"] in ("model", "name") else fact.value
