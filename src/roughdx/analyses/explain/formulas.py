"""The equation of a logistic or a Cox model and the card of a point score, as facts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.comparison.performance import MODEL, TEST, ends, with_ends
from roughdx.analyses.explain import curves
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.new_values import no_values
from roughdx.evaluation.comparison import ALPHA, difference
from roughdx.evaluation.estimates import Estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.methods.numerics.round_numbers import inner_range, is_shared, round_step, usual_range
from roughdx.models.formula import Formula, Term
from roughdx.models.predicting import MOST_MISSING
from roughdx.provenance.facts import Column, Table

MOST_TERMS = 1_000
_ATTRIBUTE = {
    "model": MODEL,
    "attribute": Column("Attribute", "name"),
    "level": Column("Level", "name"),
    "code": Column("Its number", "count"),
}
_TEST = {
    "test": Column("Test", "name"),
    "cut": Column("Cut or knot", "digits", "A round number, or a knot that the settings state."),
}
_KNOT = "As the settings state it, or else a round number."
_WALD = "Wald's, with the sandwich variance if patients are repeated."
_ALL = "Of the model fitted on all cases, or as stated for a published equation."
_SUM = "log odds or, in a Cox model, log hazard ratio"
_BASELINE = "Efron's cumulative hazard of %s by {time}, for a patient whose sum is zero. " + _ALL
COMPETING = "competing events"
_LOST = "How much worse the point score's {} is than {{leader}}'s, on the same folds."
TABLES = {
    "formulas": {
        "model": MODEL,
        "form": Column("Form", "name"),
        "origin": Column("Origin", "name", "The settings state it, and nothing was fitted."),
        "terms": Column("Terms", "count", _ALL),
        "curves": Column("Curves", "count", "The attributes with a logarithm or a spline term."),
        "drawn": Column("Curves drawn", "count", f"At most {curves.MOST_DRAWN}."),
        "caveat": Column("Why there are no intervals", "text"),
        "most_missing": Column(
            "Most that may be missing", "percent0", "Of the reliance. Past it, no risk is given."
        ),
    },
    "formula_inputs": _ATTRIBUTE
    | {
        "fill": Column(
            "If missing", "digits", "As stated, or the median, rounded unless patients share it."
        ),
        "low": Column("Usual from", "digits", "Rounded. Fewer than five patients lie below it."),
        "high": Column("Usual to", "digits", "Rounded. Fewer than five patients lie above it."),
        "floor": Column("Floor", "digits", "A round number. A lower value counts as this."),
        "ceiling": Column("Ceiling", "digits", "A round number. A higher value counts as this."),
        "reliance": Column("Reliance", "percent", "Its share of what missing values would move."),
        "unit": Column("Unit", "name"),
        "codes": Column("Codes for no value", "name"),
        "pair": Column("Its only two values", "name", "At least five patients have each."),
        "blank": Column("A blank is read as", "name"),
        "drift": Column(
            "Hazards",
            "text",
            "Its Schoenfeld residuals have a sizeable trend in time, at 1% over all attributes.",
        ),
    },
    "intercepts": {
        "model": MODEL,
        "truth": Column("Class", "name"),
        "intercept": Column("Intercept", "digits", f"The {_SUM} with every term at zero. {_ALL}"),
    },
    "equation": _ATTRIBUTE
    | _TEST
    | {
        "truth": Column("Class", "name"),
        "shift": Column("Shift", "digits", "What is added to a value before its logarithm."),
        "first_knot": Column("First knot", "digits", _KNOT),
        "penultimate_knot": Column("Last knot but one", "digits", _KNOT),
        "last_knot": Column("Last knot", "digits", _KNOT),
        "coefficient": Column(
            "Coefficient", "digits", f"What one unit of the term adds to the {_SUM}. {_ALL}"
        ),
        **with_ends("odds", Column("Odds ratio", "score", "For one unit, or this level."), _WALD),
        "step": Column(
            "Step", "digits", "A round number near half of the attribute's usual range."
        ),
        **with_ends(
            "stepped", Column("Odds ratio for a step", "score", "For {step} units."), _WALD
        ),
        **with_ends(
            "hazard", Column("Hazard ratio", "score", "For one unit, or this level."), _WALD
        ),
        **with_ends(
            "hazard_stepped", Column("Hazard ratio for a step", "score", "For {step} units."), _WALD
        ),
    },
    "baseline_hazards": {
        "model": MODEL,
        "time": Column(
            "By time",
            "digits",
            "The horizon, or a round time. No step holds the events of only a few patients.",
        ),
        "event": Column("Hazard of the event", "digits", _BASELINE % "the event"),
        "competing": Column("Hazard of competing events", "digits", _BASELINE % COMPETING),
        "risk": Column("Baseline risk", "digits", "One minus exp(−{event})."),
    },
    "card": _ATTRIBUTE
    | _TEST
    | {
        "points": Column("Points", "count", f"What the condition adds to the total. {_ALL}"),
        "unknown": Column("Points if unknown", "count", "Those of a patient with a typical value."),
    },
    "card_risks": {
        "model": MODEL,
        "total": Column("Total", "count"),
        "risk": Column("Risk", "percent", f"For {{total}} points. {_ALL}"),
    },
    "card_cost": {
        "model": MODEL,
        "leader": MODEL,
        **with_ends(
            "brier", Column("Brier score lost", "error", _LOST.format("Brier score")), TEST
        ),
        **with_ends("auc", Column("AUC lost", "number", _LOST.format("AUC")), TEST),
    },
    **curves.TABLES,
}


def _pair(values: np.ndarray, patients: np.ndarray) -> str | None:
    """The values of a column that has only two, if enough patients have each.

    >>> _pair(np.arange(10) % 2, np.arange(10)), _pair(np.arange(9) % 2, np.arange(9))
    ('0 1', None)
    """
    distinct = np.unique(values)
    if len(distinct) != 2 or not all(is_shared(value, values, patients) for value in distinct):
        return None
    return " ".join(f"{value:.12g}" for value in distinct)


class FormulaTables:
    def __init__(self, study: str, cases: Cases, names: LevelNames):
        self.study, self.cases, self.names = study, cases, names
        self.tables = {name: Table(name, columns) for name, columns in TABLES.items()}

    def add(self, model: str, saved: Mapping[str, Any]) -> None:
        """Add the facts of a model. `saved` is its `Formula` as JSON, with each column's
        `reliance`.
        """
        terms = [Term(**fields) for fields in saved["terms"]]
        described = {name: saved[name] for name in saved.keys() - {"terms", "reliance"}}
        formula = Formula(terms, **described)
        form = "card" if formula.risks else "equation"
        cells = {"form": form, "terms": len(terms), "caveat": formula.caveat}
        curved = curves.curved_columns(formula)
        if formula.is_published:  # Its fill-in values need not be the medians that curves start at.
            cells |= {"origin": "published", "curves": len(curved), "drawn": 0}
        elif formula.limits and len(terms) <= MOST_TERMS:
            drawn = self._add_curves(model, formula, saved["reliance"])
            cells |= {"curves": len(curved), "drawn": drawn}
        self._add("formulas", model, "formula", cells | {"most_missing": MOST_MISSING})
        if len(terms) > MOST_TERMS:
            return
        for column in sorted({term.column for term in terms}):
            cells = self._input(column, formula.fill[column])
            floor, ceiling = formula.limits[column] if formula.limits else (None, None)
            cells |= {"reliance": saved["reliance"][column], "floor": floor, "ceiling": ceiling}
            cells["drift"] = "not proportional" if column in formula.drifting else None
            self._add("formula_inputs", model, f"input.{column + 1}", cells)
        for step, (time, hazards) in enumerate(
            zip(formula.times, formula.baseline, strict=True), 1
        ):
            cells = {"time": time, "event": hazards[0]}
            cells |= {"competing": hazards[1]} if hazards[1:] else {"risk": -np.expm1(-hazards[0])}
            self._add("baseline_hazards", model, f"baseline.{step}", cells)
        for label, value in enumerate(formula.intercepts, 1):
            truth = {"truth": [*self.cases.classes, COMPETING][label]}
            self._add("intercepts", model, f"equation.{label + 1}", truth | {"intercept": value})
            for number, term in enumerate(terms, 1):
                cells = truth | self._term(term) | {"coefficient": term.weights[label - 1]}
                if formula.is_published and (levels := self.cases.levels[term.column]):
                    # params.yaml already names these levels, however few patients have them.
                    cells |= {"level": levels[int(term.against or 0)]} if "code" in cells else {}
                if term.column not in curved or term.test == "missing":
                    cells |= self._ratios(term, label, bool(formula.baseline))
                self._add("equation", model, f"equation.{label + 1}.{number}", cells)
        for number, term in enumerate(terms if saved["risks"] else (), 1):
            met = term.holds(saved["fill"][term.column])
            cells = {"points": term.weights[0], "unknown": term.weights[0] * met}
            self._add("card", model, f"card.{number}", self._term(term) | cells)
        for total, risk in enumerate(saved["risks"]):
            self._add("card_risks", model, f"total.{total}", {"total": total, "risk": risk})

    def add_cost(self, model: str, leader: str, estimated: Estimates) -> None:
        """Add how much Brier score and AUC a point score gives up against the leading model."""
        cells: dict[str, Any] = {"model": model, "leader": leader}
        for name in ("brier", "auc"):
            lost = difference(merit(estimated[leader], name), merit(estimated[model], name))
            cells |= {METRICS[name].name: lost.value} | ends(name, *lost.ends())
        uses = [
            f"{self.study}.{compared}.{name}"
            for name in ("brier", "auc")
            for compared in (leader, model)
        ]
        self.tables["card_cost"].add(f"{self.study}.{model}.cost", cells, ["scores"], uses)

    def _add_curves(self, model: str, formula: Formula, reliance: Sequence[float]) -> int:
        """Add each measurement's contrasts and the leading curves, and count those curves."""
        curved, drawn = curves.curved_columns(formula), set[int]()
        measured = curved | {term.column for term in formula.terms if term.test == "value"}
        for column in sorted(measured, key=lambda column: (-reliance[column], column)):
            is_drawn = column in curved and len(drawn) < curves.MOST_DRAWN
            for label, truth in enumerate(self.cases.classes[1:], 1):
                curve = curves.Curve(formula, column, label, *self._known(column))
                about = {"attribute": self.cases.features[column], "truth": truth}
                place = f"{column + 1}.{label + 1}"
                if contrasts := curve.contrasts():
                    self._add("equation_contrasts", model, f"contrast.{place}", about | contrasts)
                for number, point in enumerate(curve.points() if is_drawn else (), 1):
                    self._add("equation_curves", model, f"curve.{place}.{number}", about | point)
                    drawn.add(column)
        return len(drawn)

    def _add(self, table: str, model: str, id: str, cells: Mapping[str, Any]) -> None:
        row = f"{self.study}.{model}.{id}"
        self.tables[table].add(row, {"model": model, **cells}, [f"model/{model}"])

    def _known(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        known = ~np.isnan(values := self.cases.X[:, column])
        return values[known], self.cases.groups[known]

    def _input(self, column: int, fill: float) -> dict[str, Any]:
        name = self.cases.features[column]
        reading = self.cases.conventions.of(name)
        if levels := self.cases.levels[column]:
            blank = levels[0] if reading.ticks else None
            return {"attribute": name, "blank": blank, **self.names.cells(name, fill)}
        codes = " ".join(f"{code:.12g}" for code in no_values(self.cases.conventions, name))
        ends = zip(("low", "high"), usual_range(*self._known(column)), strict=False)
        return {
            "attribute": name,
            "fill": fill,
            "unit": reading.unit,
            "codes": codes or None,
            "pair": _pair(*self._known(column)),
            **dict(ends),
        }

    def _term(self, term: Term) -> dict[str, Any]:
        name = self.cases.features[term.column]
        cells: dict[str, Any] = {"attribute": name, "test": term.test}
        if self.cases.levels[term.column] and term.against is not None:
            return cells | self.names.cells(name, term.against)
        if term.knots:
            cells["first_knot"] = term.knots[0]
            cells["penultimate_knot"], cells["last_knot"] = term.knots[-2:]
        return cells | {"cut": term.against, "shift": term.shift}

    def _ratios(self, term: Term, label: int, of_hazards: bool) -> dict[str, Any]:
        plain, stepped = ("hazard", "hazard_stepped") if of_hazards else ("odds", "stepped")
        slope, units = term.weights[label - 1], {plain: 1.0}
        error = term.error if label == 1 else None
        cells: dict[str, Any] = {}
        low, high = inner_range(*self._known(term.column))
        if term.test == "value" and low < high:
            is_integer = (self.cases.X[:, term.column] % 1 > 0).sum() == 0
            least_step = 1.0 if is_integer else 0.0
            cells["step"] = units[stepped] = max(round_step((high - low) / 2), least_step)
        margin = ndtri(1 - ALPHA / 2) * (error or 0)
        for name, unit in units.items():
            with np.errstate(over="ignore"):
                value, *bounds = np.exp(unit * (slope + np.array([0, -margin, margin])))
            cells |= {name: value} | (ends(name, *bounds) if error else {})
        return cells
