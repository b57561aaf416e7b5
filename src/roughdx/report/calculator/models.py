"""What a calculator holds, from the facts. The page and the workbook are both made from this."""

from dataclasses import dataclass
from typing import Any

from roughdx.provenance.decision import Decision
from roughdx.provenance.event_names import with_column
from roughdx.provenance.facts import Facts, Row
from roughdx.report.calculator.inputs import Input, inputs_of
from roughdx.report.calculator.terms import Part, extreme_candidates, parts_of
from roughdx.report.view import View

MOST_ATTRIBUTES = 200
RESEARCH = (
    "This is a research tool, not a medical device. It has not been approved for decisions about "
    "patients, and may do worse on patients unlike those of the study."
)
# An entry that multiplies or divides the odds by this much may be a slip, such as another unit.
STRIKING_ODDS = 4


@dataclass(frozen=True)
class Swing:
    """What an attribute adds to the sum at its fill-in value and when it is unknown, and the least
    and the most that it adds when unknown or at any choice or usual value.
    """

    typical: float
    unknown: float
    least: float
    most: float


@dataclass(frozen=True)
class Calculator:
    """One model, as the page and the workbook compute it.

    The `parts` are added to the intercepts in `starts`. That gives log odds or, for a point score,
    an index into `risks`. `briefs` has each of the `cautions` in a few words. `outcomes` names
    each class so that it can follow "Risk of". A model of more than two classes has no `swings`.

    A Cox model's sums are log hazard ratios. Its `baseline` has the cumulative hazards of the event
    and of competing events after each step of time, and `competing_swings` are of its second sum.
    """

    name: str
    title: str
    outcomes: list[str]
    inputs: list[Input]
    parts: list[Part]
    swings: dict[str, Swing]
    competing_swings: dict[str, Swing]
    starts: list[float]
    baseline: list[tuple[float, float]]
    risks: list[float]
    threshold: float | None
    threshold_text: str
    threshold_record: str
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
    model = formula["model"].value
    (calls,) = view.rows("calls", model=model)
    cautions = Decision(view.page.facts, view.study).cautions(model)
    parts = parts_of(view, model)
    inputs, outcomes = inputs_of(view, model), _outcomes(view)
    starts = [row["intercept"].value for row in view.rows("intercepts", model=model)] or [0]
    steps = view.rows("baseline_hazards", model=model)
    competes = bool(steps) and len(starts) > 1
    return Calculator(
        name=model,
        title=formula["model"].text,
        outcomes=outcomes,
        inputs=inputs,
        parts=parts,
        swings={entry.name: _swing(entry, parts) for entry in inputs if len(outcomes) == 2},
        competing_swings={entry.name: _swing(entry, parts, 1) for entry in inputs if competes},
        starts=starts,
        baseline=[(row["event"].value, row.get("competing") or 0.0) for row in steps],
        risks=[row["risk"].value for row in view.rows("card_risks", model=model)],
        threshold=calls.get("threshold"),
        threshold_text=calls["threshold"].text if "threshold" in calls else "",
        threshold_record=_threshold_record(view, calls, outcomes[1])
        if "threshold" in calls
        else "",
        cautions=[view.page.facts.spelt(row["text"]) for row in cautions],
        briefs=[view.page.facts.spelt(row["brief"]) for row in cautions],
        most_missing=formula["most_missing"].value,
        validation=_validation(view, model),
    )


def _outcomes(view: View) -> list[str]:
    """Name the classes. One such as "yes" or "1" says nothing without its column."""
    names = [view.words.event(row["name"].value) for row in view.rows("classes")]
    return [with_column(name, view.words.outcome) for name in names]


def _swing(entry: Input, parts: list[Part], label: int = 0) -> Swing:
    terms = [part for part in parts if part.name == entry.name]
    values: list[Any] = [choice.value for choice in entry.choices]
    values = values or extreme_candidates(terms, entry.usual or ())
    unknown = sum(part.adds(entry.fill, True, label) for part in terms)
    sums = [
        sum(part.adds(value, False, label) for part in terms) for value in (entry.fill, *values)
    ]
    return Swing(sums[0], unknown, min(unknown, *sums), max(unknown, *sums))


def _threshold_record(view: View, calls: Row, outcome: str) -> str:
    caught = calls["positives"].value - calls["missed"].value
    followed = view.row("follow_up")
    about = "an estimated " if followed and followed.get("censored") else ""
    return (
        f"In the study, this threshold caught {about}{caught:,} of {calls['positives'].text} "
        f"cases of {outcome}, and wrongly flagged {calls['false_alarms'].text} of "
        f"{calls['negatives'].text} others."
    )


def _validation(view: View, model: str) -> list[str]:
    facts, study = view.page.facts, view.study

    def cases(prefix: str, seen: View = view) -> str:
        counts = (
            f"{row['name'].text}: {row['cases'].text}" for row in seen.rows(f"{prefix}classes")
        )
        counted = ", ".join(counts)
        for row in seen.rows(f"{prefix}follow_up"):
            counted = f"{row['events'].text} with {row['target'].text}, "
            counted += f"and {row['censored'].text} censored before then"
        return f"{seen.rows(f'{prefix}account')[0]['cases'].text} cases ({counted})"

    def scores(prefix: str, seen: View = view) -> str:
        row = seen.row(f"{prefix}performance", model=model)
        lines = seen.rows(f"{prefix}calibration", model=model)
        assert row
        text = f"AUC {row.with_interval('auc')}, Brier score {row.with_interval('brier')}"
        slopes = " and ".join(line.with_interval("slope") for line in lines if "slope" in line)
        return f"{text}, calibration slope {slopes}" if slopes else text

    (design,) = facts.table(study, "cv_design")
    use = Decision(facts, study).use(model)
    origin = "It was fitted on"
    if view.row("formulas", model=model, origin="published"):
        origin = "It is a published equation, and was not developed here. It was scored on"
    sentences = [
        f"{origin} {cases('')}. In {design['folds'].text}-fold cross-validation on those "
        f"cases, with {design['level'].text} intervals: {scores('')}.",
        facts.spelt(use["calls"]),
    ]
    if (followed := view.row("follow_up")) and "competing" in followed:
        sentences.insert(
            0,
            f"The risk allows for a competing event ({followed['competing'].text}), which may "
            "come first. A patient who has one counts as not having the predicted event.",
        )
    if "external" in use:
        sentences.append(facts.spelt(use["external"]))
    for seen in view.external_sets:
        subject = f"The set “{seen.external_set}”" if seen.external_set else "That set"
        sentences.append(f"{subject} had {cases('external_', seen)}: {scores('external_', seen)}.")
    return [*sentences, f"To trace these figures: roughdx trace {study}.{model}.auc"]
