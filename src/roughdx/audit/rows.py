"""The rows of the raw file that stand behind a fact."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from roughdx.analyses.cohort.images import image_outcomes
from roughdx.audit.artifacts import (
    NOT_RUN,
    cases_of,
    checked_output,
    classes_path,
    cleaning_step,
    group_rows,
    has_run,
    is_external,
    predictions_of,
    reading_step,
    survey_of,
)
from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.evaluation.predicted_classes import load_classes
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.event_names import quoted_class
from roughdx.provenance.facts import Fact
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import lineage

Groups = Iterator[tuple[str, list[int]]]
TRUTH, CALL = pl.col("truth"), pl.col("predicted")
WITH_EVENT, CENSORED = "With the event by the horizon", "Censored before the horizon"
# The account's flag that marks the rows of a count, where its name is not the count's own.
FLAGS = {"missing": "incomplete", "mixed_groups": "mixed_id"}
# Facts of these tables are about a model, and not about any of its calls.
OF_NO_CALL: tuple[str, ...] = (
    "calibration",
    "choices",
    "risks",
    "basis",
    "influence",
    "importance",
    "effects",
    "formulas",
)
OF_NO_CALL += ("formula_inputs", "intercepts", "equation", "card", "recalibration")
OF_NO_CALL += ("equation_curves", "equation_contrasts", "baseline_hazards", "updates")
OUTCOMES = {
    "sensitivity": ("missed", "found"),
    "positives": ("missed", "found"),
    "specificity": ("false_alarms", "cleared"),
    "negatives": ("false_alarms", "cleared"),
    "precision": ("false_alarms", "found"),
    "called": ("false_alarms", "found"),
    "f1": ("missed", "false_alarms", "found"),
    "cost": ("missed", "false_alarms"),
}


def raw_rows(ledger: Ledger, fact: Fact) -> list[dict[str, Any]]:
    """The 1-based data rows behind a fact, in groups, errors first. A cited figure has none."""
    if not any(ledger.steps[step]["sources"] for step in lineage(ledger, fact.row).steps):
        return []
    if not has_run(ledger):
        raise RoughdxError(f"{NOT_RUN}.")
    *_, raw = reading_step(ledger, fact.row)["sources"].values()
    groups: list[dict[str, Any]] = [
        {"about": about, "file": raw["path"], "rows": rows} for about, rows in _groups(ledger, fact)
    ]
    if (survey := survey_of(ledger, fact.id.partition(".")[0])) is not None:
        for group in groups:
            group["images"] = [survey["image"][row - 1] for row in group["rows"]]
    return groups


def _groups(ledger: Ledger, fact: Fact) -> Groups:
    row, study = fact.row, fact.id.partition(".")[0]
    cases, table, last = cases_of(ledger, row), row.table["name"], row.id.rpartition(".")[2]
    flags = pl.read_csv(checked_output(cleaning_step(ledger, study), "account.csv"), glob=False)
    flag = FLAGS.get(fact.column, fact.column)
    if table == "account" and flag in flags.columns:
        yield fact.about["label"], flags.filter(flag)["row"].to_list()
    elif table == "account" and flag == "records":
        yield "Records", flags["row"].to_list()
    elif table in ("classes", "external_classes"):
        yield _of_class(cases, int(last) - 1)
    elif table in ("subgroup_sizes", "site_sizes"):
        yield f"Cases whose {row['column'].value} is {row['group'].value}", group_rows(ledger, row)
    elif table == "gaps":
        gaps = np.isnan(cases.X[:, int(last) - 1])
        yield f"Cases with no {row['name'].value}", cases.rows[gaps].tolist()
    elif table == "images" and (survey := survey_of(ledger, study)) is not None:
        outcome = row["outcome"].value
        yield outcome, survey.filter(image_outcomes(survey) == outcome)["row"].to_list()
    elif (
        table in ("cohort", "cohort_groups")
        and not is_external(row)
        and (label := int(last) - 1) >= 0
    ):
        yield _of_class(cases, label)
    elif table.endswith(("follow_up", "censoring")):
        yield from _by_ending(cases, np.ones(len(cases.y), dtype=bool))
    elif table.endswith(("risk_groups", "incidence")):
        yield from _in_risk_group(ledger, fact, cases)
    elif picked := row.saved.get("calls"):
        calls = load_classes(classes_path(ledger, row).parent).filter(**picked)
        yield from _known_first(_outcomes(fact, cases), calls, cases)
    elif table.endswith(("calibration_curve", "decision")) and (
        predictions := predictions_of(ledger, row)
    ):
        yield from _known_first(_by_probability(fact, cases), predictions.frame, cases)
    elif not table.endswith(OF_NO_CALL) and (predictions := predictions_of(ledger, row)):
        frame = predictions.frame.filter(repeat=1) if table == "holdout" else predictions.frame
        yield from _known_first(_outcomes(fact, cases), frame, cases)
    else:
        yield "All cases", cases.rows.tolist()


def _of_class(cases: Cases, label: int) -> tuple[str, list[int]]:
    rows = cases.rows[cases.observed == label].tolist()
    if cases.follow_up is None:
        return f"Cases of {quoted_class(cases.classes[label])}", rows
    return ("Known to be without the event at the horizon", WITH_EVENT, CENSORED)[label], rows


def _by_ending(cases: Cases, inside: np.ndarray) -> Groups:
    """Group some cases of a study with follow-up by their state at the horizon."""
    follow_up = cases.follow_up
    assert follow_up is not None
    yield WITH_EVENT, cases.rows[inside & follow_up.event].tolist()
    if follow_up.competed.any():
        yield (
            "With a competing event by the horizon",
            cases.rows[inside & follow_up.competed].tolist(),
        )
    yield "Followed to the horizon with no event", cases.rows[inside & follow_up.reached].tolist()
    yield CENSORED, cases.rows[inside & ~follow_up.known].tolist()


def _in_risk_group(ledger: Ledger, fact: Fact, cases: Cases) -> Groups:
    row, predictions = fact.row, predictions_of(ledger, fact.row)
    assert predictions is not None and cases.follow_up is not None
    group = row.id.rpartition(".time.")[0] if "time" in row else row.id
    start, end = (ledger.facts[f"{group}.{name}"].value for name in ("start", "end"))
    risk = pl.col("score_1")
    members = predictions.frame.filter(risk >= start, (risk < end) | (end == 1), repeat=1)["row"]
    inside = np.isin(cases.rows, members)
    if fact.column == "at_risk":
        yield "At risk", cases.rows[inside & (cases.follow_up.time >= row["time"].value)].tolist()
    else:
        yield from _by_ending(cases, inside)


def _known_first(outcomes: list[tuple[str, pl.Expr]], frame: pl.DataFrame, cases: Cases) -> Groups:
    """The rows of each outcome, and then any that were censored, whose calls nobody can judge."""
    unknown = [] if cases.follow_up is None else cases.rows[~cases.follow_up.known].tolist()
    is_unknown = pl.col("row").is_in(unknown)
    for about, wanted in outcomes:
        yield from _by_frequency(about, frame, wanted & ~is_unknown)
    if censored := sorted(frame.filter(is_unknown)["row"].unique()):
        yield f"{CENSORED}, and stood for by the others' weights", censored


def _by_probability(fact: Fact, cases: Cases) -> list[tuple[str, pl.Expr]]:
    """The cases in a calibration bin or window, or those that a decision curve would treat."""
    row = fact.row
    label = cases.classes.index(row["truth"].value) if "truth" in row else 1
    probability, name = pl.col(f"score_{label}"), quoted_class(cases.classes[label])
    if "risk" in row:
        what, inside = "treated", probability >= row["risk"].value
    elif "reach" in row and fact.column.startswith(("observed", "reach")):
        distance = (probability - row["expected"].value).abs()
        what, inside = "in the window", distance < row["reach"].value
        if row["model"].value == NO_SKILL:  # Its risks are taken as one.
            inside = pl.lit(True)
    else:
        start, end = row["start"].value, row["end"].value
        what, inside = "in the bin", (probability >= start) & ((probability < end) | (end == 1))
    return [
        (f"Other cases {what}", inside & TRUTH.ne(label)),
        (f"{name} cases {what}", inside & TRUTH.eq(label)),
    ]


def _outcomes(fact: Fact, cases: Cases) -> list[tuple[str, pl.Expr]]:
    row, names = fact.row, cases.classes
    if "truth" in row and "predicted" in row:
        truth, call = row["truth"].value, row["predicted"].value
        cell = TRUTH.eq(names.index(truth)) & CALL.eq(names.index(call))
        return [(f"{quoted_class(truth)} cases called {quoted_class(call)}", cell)]
    label = names.index(row["truth"].value) if "truth" in row else 1
    positive, called, name = TRUTH.eq(label), CALL.eq(label), quoted_class(names[label])
    outcomes = {
        "missed": (f"{name} cases missed", positive & ~called),
        "found": (f"{name} cases found", positive & called),
        "false_alarms": (f"Other cases called {name}", ~positive & called),
        "cleared": ("Other cases cleared", ~positive & ~called),
        "wrong": ("Wrong", TRUTH != CALL),
        "correct": ("Correct", TRUTH == CALL),
    }
    column = fact.column.removesuffix("_low").removesuffix("_high")
    if column in outcomes:
        return [outcomes[column]]
    one_class = len(names) == 2 or "truth" in row
    wanted = OUTCOMES[column] if one_class and column in OUTCOMES else ("wrong", "correct")
    return [outcomes[outcome] for outcome in wanted]


def _by_frequency(about: str, frame: pl.DataFrame, wanted: pl.Expr) -> Groups:
    """Group the rows that meet `wanted` by the number of repeats in which they do."""
    repeats = frame["repeat"].n_unique()
    counts = frame.filter(wanted).group_by("row").len()
    if counts.is_empty():
        yield about, []
    for (times,), part in counts.sort("len", descending=True).group_by("len", maintain_order=True):
        often = f", in {times} of {repeats} repeats" if repeats > 1 else ""
        yield about + often, sorted(part["row"])
