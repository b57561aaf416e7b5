"""What a calculator holds, from the facts. The page and the workbook are both made from this."""

from dataclasses import dataclass
from typing import Any

from roughdx.provenance.decision import Decision
from roughdx.provenance.facts import Facts, Row
from roughdx.report.view import View

MOST_ATTRIBUTES = 200
RESEARCH = (
    "This is a research tool, not a medical device. It has not been approved for decisions about "
    "patients, and may do worse on patients unlike those of the study."
)


@dataclass(frozen=True)
class Input:
    """One attribute that the calculator asks for.

    A category has `levels`. `fill` replaces a missing value, and `codes` are numbers that mean a
    missing value. If the study's column was ticked or left blank, an empty field is the level
    `blank`.
    """

    name: str
    levels: list[str] | None
    fill: float | str
    codes: list[float]
    low: float | None
    high: float | None
    reliance: float
    unit: str | None
    blank: str | None


@dataclass(frozen=True)
class Part:
    """One term of a formula. `weights` are its points, or a coefficient per class but the first."""

    name: str
    test: str
    against: float | str | None
    weights: list[float]


@dataclass(frozen=True)
class Calculator:
    """One model, as the page and the workbook compute it.

    The `parts` are added to the intercepts in `starts`. That gives log odds or, for a point score,
    an index into `risks`. `briefs` has each of the `cautions` in a few words.
    """

    title: str
    classes: list[str]
    inputs: list[Input]
    parts: list[Part]
    starts: list[float]
    risks: list[float]
    threshold: float | None
    threshold_text: str
    cautions: list[str]
    briefs: list[str]
    most_missing: float
    validation: list[str]


def offered(facts: Facts, study: str) -> list[Row]:
    """The formulas that a calculator can take, that of the recommended model first."""
    featured = Decision(facts, study).recommendation["model"].value
    fitting = (
        row
        for row in facts.table(study, "formulas")
        if 0
        < len(facts.table(study, "formula_inputs", model=row["model"].value))
        <= MOST_ATTRIBUTES
    )
    return sorted(fitting, key=lambda row: row["model"].value != featured)


def calculators(view: View) -> list[Calculator]:
    return [_calculator(view, formula) for formula in offered(view.page.facts, view.study)]


def _calculator(view: View, formula: Row) -> Calculator:
    facts, study, levels = view.page.facts, view.study, view.page.levels
    decision, model = Decision(facts, study), formula["model"].value
    (calls,), cautions = facts.table(study, "calls", model=model), decision.cautions(model)

    def rows(table: str) -> list[Row]:
        return facts.table(study, table, model=model)

    def value(row: Row, number: str) -> Any:
        return view.page.text(row["level"]) if "code" in row else row.get(number)

    inputs = [
        Input(
            name := row["attribute"].value,
            list(levels[name].values()) if name in levels else None,
            value(row, "fill"),
            [float(code) for code in (row.get("codes") or "").split()],
            *map(row.get, ("low", "high", "reliance", "unit", "blank")),
        )
        for row in rows("formula_inputs")
    ]
    weights: dict[tuple[str, str, Any], list[float]] = {}
    for row in rows("card") + rows("equation"):
        term = row["attribute"].value, row["test"].value, value(row, "cut")
        weights.setdefault(term, []).append(row.get("points") or row["coefficient"].value)
    return Calculator(
        formula["model"].text,
        [row["name"].value for row in facts.table(study, "classes")],
        inputs,
        [Part(*term, term_weights) for term, term_weights in weights.items()],
        [row["intercept"].value for row in rows("intercepts")] or [0],
        [row["risk"].value for row in rows("card_risks")],
        calls.get("threshold"),
        calls["threshold"].text if "threshold" in calls else "",
        decision.spelt(cautions, "text"),
        decision.spelt(cautions, "brief"),
        formula["most_missing"].value,
        _validation(facts, study, model),
    )


def _validation(facts: Facts, study: str, model: str) -> list[str]:
    def first(table: str) -> Row | None:
        return next(iter(facts.table(study, table, model=model)), None)

    def cases(prefix: str) -> str:
        counts = (
            f"{row['cases'].text} {row['name'].text}"
            for row in facts.table(study, f"{prefix}classes")
        )
        return (
            f"{facts.table(study, f'{prefix}account')[0]['cases'].text} cases ({', '.join(counts)})"
        )

    def scores(prefix: str) -> str:
        row = first(f"{prefix}performance")
        lines = facts.table(study, f"{prefix}calibration", model=model)
        assert row
        text = f"AUC {row.with_interval('auc')}, Brier score {row.with_interval('brier')}"
        slopes = " and ".join(line.with_interval("slope") for line in lines if "slope" in line)
        return f"{text}, calibration slope {slopes}" if slopes else text

    (design,) = facts.table(study, "cv_design")
    use = Decision(facts, study).use(model)
    sentences = [
        f"It was fitted on {cases('')}. In {design['folds'].text}-fold cross-validation on those "
        f"cases, with {design['level'].text} intervals: {scores('')}.",
        facts.spelt(use["calls"]),
    ]
    if "external" in use:
        sentences.append(facts.spelt(use["external"]))
        sentences.append(f"That set had {cases('external_')}: {scores('external_')}.")
    return [*sentences, f"To trace these figures: roughdx trace {study}.{model}.auc"]
