"""What a section is handed: one study's facts, and a place to put charts."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any

import altair as alt
from markupsafe import Markup

from roughdx.provenance.facts import Fact, Facts, Row

# Okabe and Ito's colours, then Paul Tol's muted ones: both are safe for colour-blind readers.
PALETTE = (
    *("#0072B2", "#56B4E9", "#D55E00", "#E69F00", "#009E73", "#CC79A7", "#000000", "#999999"),
    *("#332288", "#117733", "#882255", "#999933", "#44AA99", "#AA4499", "#CC6677", "#DDCC77"),
    *("#661100", "#6699CC"),
)
# Paul Tol's bright colours, for what is not a model.
BRIGHT = ("#4477AA", "#EE6677", "#228833", "#CCBB44", "#AA3377", "#66CCEE")
_LOOK = {
    "autosize": {"type": "fit-x", "contains": "padding"},
    "config": {
        "font": "system-ui, sans-serif",
        "axis": {"labelFontSize": 11, "labelLimit": 150, "gridColor": "#e8ebee"}
        | {"labelSeparation": 4, "titleFontSize": 12, "titleFontWeight": 600},
        "legend": {"labelFontSize": 11, "symbolOpacity": 1}
        | {"layout": {"bottom": {"direction": "vertical", "margin": 6}}},
        "view": {"stroke": None},
    },
}

# For each category, the names of the levels that enough patients have, by their numbers.
Levels = dict[str, dict[int, str]]


class Page:
    """Collects the charts of a page, and the facts that it shows."""

    def __init__(self, facts: Facts, levels: Levels | None = None):
        """With `levels`, a level that the facts only number is given its name."""
        self.facts, self.levels = facts, levels or {}
        self.templates: Any = None
        self.shown: dict[str, Fact] = {}
        self.charts: list[dict[str, Any]] = []
        self.datasets: dict[str, list[dict[str, Any]]] = {}
        # Confusion rows are in the order of params.yaml, which does not move with the scores.
        rows = (row for name in ("confusion", "learning") for row in facts.named[name])
        models = (row["model"].text for row in rows)
        self.colours = {
            model: PALETTE[place % len(PALETTE)]
            for place, model in enumerate(dict.fromkeys(models))
        }

    def text(self, fact: Fact) -> str:
        own = self.levels.get(fact.row.get("attribute"), {}) if fact.column == "level" else {}
        return own.get(fact.row.get("code"), fact.text)

    def show(self, value: Any) -> Any:
        """Jinja passes everything that a template prints through here."""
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
    """The name of a study, a class or a column. It may hold digits, but it is not a result."""
    return Markup('<span data-exempt="name">{}</span>').format(text)


@dataclass(frozen=True)
class View:
    page: Page
    study: str

    def rows(self, table: str, **where: Any) -> list[Row]:
        return self.page.facts.table(self.study, table, **where)

    def row(self, table: str, **where: Any) -> Row | None:
        return next(iter(self.rows(table, **where)), None)

    @property
    def title(self) -> str:
        return self.rows("about")[0].get("title") or self.study

    @property
    def featured(self) -> Fact:
        """The recommended model or, where none is, the one that scored best."""
        (choice,) = self.rows("leader")
        return choice["recommended" if "recommended" in choice else "model"]

    def calls(self, model: str, external: bool = False) -> Row | None:
        """A model's metrics by the rule that `predict` uses."""
        prefix = "external_" * external
        return self.row(f"{prefix}threshold", model=model) or self.row(
            f"{prefix}performance", model=model
        )

    def marks(self, rows: list[Row], fact: str, *others: str) -> alt.Chart:
        """A chart with a mark for each row, which stands for the fact in column `fact`."""
        values = []
        for row in rows:
            self.page.shown[row[fact].id] = row[fact]
            cells = {column: _plotted(row[column]) for column in (fact, *others)}
            values.append({"fact": row[fact].id, **cells})
        # Named, so that Altair does not copy the values at each step.
        data = f"marks{len(self.page.datasets)}"
        self.page.datasets[data] = values
        return alt.Chart(alt.NamedData(name=data))

    def colour(self, rows: list[Row], by: str = "model", legend: bool = True) -> alt.Color:
        present = dict.fromkeys(row[by].text for row in rows)
        colours = dict(zip(present, cycle(BRIGHT)))
        if by == "model":
            colours = {name: one for name, one in self.page.colours.items() if name in present}
        return alt.Color(
            f"{by}:N",
            scale=alt.Scale(domain=list(colours), range=list(colours.values())),
            legend=alt.Legend(title=None, orient="bottom", columns=2) if legend else None,
        )

    def file(self, file: str) -> Markup:
        """A link to a file of the study's folder, beside the report."""
        return Markup('<a data-exempt="file" href="{0}/{1}">{1}</a>').format(self.study, file)

    def shade(self, row: Row) -> str:
        return self.page.colours[row["model"].text]

    def figure(self, chart: Any, about: str, height: int = 240) -> Markup:
        sized = chart.properties(width="container", height=height, description=about)
        # Validation would take longer than all the rest; the tests draw every chart instead.
        spec = sized.to_dict(validate=False) | _LOOK | {"datasets": self.page.datasets}
        self.page.charts.append(spec)
        self.page.datasets = {}
        box = Markup('<div class="chart" data-chart="{}" role="group" aria-label="{}"></div>')
        return box.format(len(self.page.charts) - 1, about)


def _plotted(fact: Fact) -> Any:
    return fact.text if fact.about["style"] == "model" else fact.value
