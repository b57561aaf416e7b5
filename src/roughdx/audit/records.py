"""Check per-record results against the raw file, and the facts against those results."""

import math
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from roughdx.analyses.cohort.group_sizes import DECIMALS
from roughdx.analyses.comparison.exports import named_predictions
from roughdx.analyses.study import Study
from roughdx.audit.artifacts import (
    BY_GROUP,
    as_called,
    cases_of,
    classes_path,
    predictions_path,
    reading_step,
    survey_of,
)
from roughdx.audit.follow_up import (
    rechecked_outcome,
    require_follow_up,
    require_weights,
    reweighted,
)
from roughdx.audit.recompute import (
    DERIVED,
    RECOMPUTED,
    TOLERANCES,
    Rescored,
    TimedRescored,
    rescored_classes,
    rescored_follow_up,
)
from roughdx.data.cells.folder import list_images
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.external import read_external
from roughdx.data.tables.images import image_cases
from roughdx.data.tables.subgroups import SUBGROUPS, load_subgroups, read_subgroups
from roughdx.errors import RoughdxError
from roughdx.evaluation.outcome import TimedOutcome
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES, load_classes
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import as_predicted, has_threshold
from roughdx.privacy import FEW, HIDDEN
from roughdx.provenance.external_sets import predictions_name, suffix
from roughdx.provenance.facts import FACTS, Row
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.records import read_json


def _steps(
    ledger: Ledger, study: str, output: str, external: bool = False
) -> dict[str, dict[str, Any]]:
    steps = ((id, s) for id, s in ledger.steps.items() if ("external" in s["inputs"]) == external)
    return {id: s for id, s in steps if id.startswith(f"{study}/") and output in s["outputs"]}


def _splits(step: dict[str, Any]) -> pl.DataFrame:
    return pl.read_csv(Path(step["folder"], "splits.csv"), glob=False)


def raw_cases(ledger: Ledger, study: Study) -> Cases:
    """Read a study's cases from the raw file, since the saved ones are to be checked."""
    survey, spec = survey_of(ledger, study.name), study.config.data
    if survey is None:
        return clean(*study.reading().value)[0]
    listed = [(image.row, image.path, image.label) for image in list_images(Path(spec.path))]
    if listed != survey["row", "image", "label"].rows():
        raise RoughdxError(f"{spec.path} does not hold the images that were measured.")
    return image_cases(survey, spec)[0]


def _true_labels(path: str, predicted: pl.DataFrame, cases: Cases) -> int:
    truth = pl.DataFrame({"row": cases.rows, "truth": cases.y})
    for row in predicted.join(truth, ["row", "truth"], "anti")["row"][:1]:
        raise RoughdxError(f"{path}: the label of row {row} is not the raw file's.")
    return len(predicted)


def _predictions(ledger: Ledger, study: str, cases: Cases, external: bool, name: str = "") -> int:
    count, exported, timed = 0, {}, rechecked_outcome(cases)
    for id, step in _steps(ledger, study, "predictions.csv", external).items():
        if external and step["inputs"]["external"] != f"{study}/read_external/all{suffix(name)}":
            continue
        predictions, path = (
            Predictions.load(Path(step["folder"])),
            f"{step['folder']}/predictions.csv",
        )
        count += _true_labels(path, predictions.frame, cases)
        if timed:
            require_follow_up(path, predictions.frame, cases, timed)
        if (predictions.predicted != as_predicted(predictions).predicted).any():
            rule = "call by its threshold" if has_threshold(predictions) else "one of highest score"
            raise RoughdxError(f"{path}: a predicted class is not the {rule}.")
        if external and predictions.frame["row"].to_list() != cases.rows.tolist():
            raise RoughdxError(f"{path} does not have the rows of the external test set.")
        exported[id] = predictions
    rule, file = (
        ("score_external", predictions_name(name)) if external else ("score_cv", "predictions")
    )
    start = "model/" if external else "fit/"
    inputs = ledger.steps[f"{study}/{rule}/all{suffix(name)}"]["inputs"].items()
    models = {
        role.removeprefix(start): exported[id] for role, id in inputs if role.startswith(start)
    }
    export = REPORTS / study / f"{file}.csv"
    if export.read_bytes() != named_predictions(cases.classes, models).write_csv().encode():
        raise RoughdxError(f"{export} does not hold the predictions that were scored.")
    return count


def external_set(ledger: Ledger, study: Study) -> Iterator[str]:
    """Check the external predictions against the raw file, and that set for overlap again."""
    for name, external in study.externals.items():
        data, held = study.reading().value
        cases = read_external(data, external, held).cases
        count = _predictions(ledger, study.name, cases, external=True, name=name)
        subject = f"external predictions of {study.name}" + (f" for {name}" if name else "")
        yield f"{count:,} {subject} have the raw labels, with no overlap"
        yield from weights(f"the {subject}", cases)


def weights(subject: str, cases: Cases) -> Iterator[str]:
    """Say what the check of the labels also found, if the cases have follow-up."""
    if timed := rechecked_outcome(cases):
        source = "SciPy's Kaplan–Meier estimate"
        if timed.censoring.is_dependent:
            source = "our model of censoring, fitted again"
        yield f"{subject} have the raw times and statuses, and the weights of {source}"


def labels(ledger: Ledger, raw: dict[str, Cases]) -> str:
    count = 0
    for study, cases in raw.items():
        for step in _steps(ledger, study, PREDICTED_CLASSES).values():
            calls = load_classes(Path(step["folder"]))
            count += _true_labels(path := f"{step['folder']}/{PREDICTED_CLASSES}", calls, cases)
            if timed := rechecked_outcome(cases):
                require_weights(path, calls, cases, timed)
        count += _predictions(ledger, study, cases, external=False)
    return f"{count:,} predictions have the raw file's labels"


def splits(ledger: Ledger, raw: dict[str, Cases]) -> str:
    count = 0
    for study, cases in raw.items():
        groups = pl.DataFrame({"row": cases.rows, "group": cases.groups})
        for id, step in _steps(ledger, study, "splits.csv").items():
            table, path = _splits(step), f"{step['folder']}/splits.csv"
            for row in table.filter(pl.struct("repeat", "row").is_duplicated())["row"][:1]:
                raise RoughdxError(f"{path}: row {row} is on both sides of a split.")
            if id.endswith("/cv") and (table.group_by("repeat").len()["len"] != len(groups)).any():
                raise RoughdxError(f"{path}: a repeat does not hold every case.")
            if step["params"].get(f"studies.{study}.holdout.grouped", True):
                divided = pl.col("fold").n_unique().over("repeat", "group") > 1
                for row in table.join(groups, "row").filter(divided)["row"].sort()[:1]:
                    raise RoughdxError(
                        f"{path}: the group of row {row} is on both sides of a split."
                    )
            count += table.filter(pl.col("fold") > 0).n_unique(["repeat", "fold"])
        for step in _steps(ledger, study, "predictions.csv").values():
            keys, origin = ["repeat", "fold", "row"], ledger.steps[step["inputs"]["splits"]]
            test_rows = _splits(origin).filter(pl.col("fold") > 0).select(keys).sort(keys)
            if not Predictions.load(Path(step["folder"])).frame[keys].sort(keys).equals(test_rows):
                raise RoughdxError(
                    f"{step['folder']}/predictions.csv does not have the test rows of "
                    f"{origin['folder']}/splits.csv."
                )
    return (
        f"no row, and no group of rows where grouped, is on both sides of any of {count:,} splits"
    )


def groups(ledger: Ledger, study: Study, cases: Cases) -> Iterator[str]:
    for key in (key for key in ("subgroups", "site") if getattr(study.config, key)):
        folder = Path(ledger.steps[f"{study.name}/read_groups/{key}"]["folder"])
        fresh = read_subgroups(*study.grouping(key).value, cases, key)
        for read, saved in zip(fresh, load_subgroups(folder), strict=True):
            if read.names != saved.names or (read.codes != saved.codes).any():
                raise RoughdxError(f"{folder / SUBGROUPS} does not have the raw file's groups.")
        if key == "site":
            table = _splits(step := ledger.steps[f"{study.name}/split/site"])
            at_site = (
                fresh[0].codes[cases.positions(table["row"].to_numpy())] + 1
                == table["repeat"].to_numpy()
            )
            if (at_site != table["fold"].to_numpy()).any():
                raise RoughdxError(
                    f"{step['folder']}/splits.csv: a site is on both sides of a split."
                )
        yield f"the cases of {study.name} have the raw file's {key}"


def metrics(ledger: Ledger) -> str:
    for id, tables in ledger.tables.items():
        if read_json(saved := Path(ledger.steps[id]["folder"], FACTS)) != tables:
            raise RoughdxError(f"{REPORTS}/provenance.json does not hold the facts of {saved}.")
    count, scorers = 0, dict[tuple[Path | None, str], Rescored]()
    load = cache(lambda path: Predictions.load(path.parent))
    calls = cache(lambda path: load_classes(path.parent))
    tested: dict[str, tuple[Cases, TimedOutcome | None]] = {}

    def tested_set(row: Row) -> tuple[Cases, TimedOutcome | None]:
        if (folder := reading_step(ledger, row)["folder"]) not in tested:
            tested[folder] = (cases := cases_of(ledger, row)), rechecked_outcome(cases)
        return tested[folder]

    def scorer(row: Row, path: Path | None, is_group: bool) -> Rescored:
        predictions, (cases, timed) = as_called(ledger, load(path), row), tested_set(row)
        if not timed:
            return Rescored(predictions, stated)
        return TimedRescored(
            reweighted(predictions, cases) if is_group else predictions, stated, timed
        )

    def stated(id: str) -> Any:
        return ledger.facts[id].value

    for row in ledger.facts.rows:
        if "calls" in row.saved:
            path: Path | None = classes_path(ledger, row)
            cells = rescored_classes(calls(path).filter(**row.saved["calls"]))
        elif (table := row.table["name"].removeprefix("external_")) in RECOMPUTED:
            path = predictions_path(ledger, row)
            part = row.id if table in ("folds", *BY_GROUP) else table
            if (path, part) not in scorers:
                scorers = {(path, part): scorer(row, path, table in BY_GROUP)}
            with warnings.catch_warnings(action="ignore"):
                cells = getattr(scorers[path, part], table)(row)
        elif table == "follow_up" and (timed := tested_set(row)[1]):
            path, cells = Path(reading_step(ledger, row)["folder"]), rescored_follow_up(timed)
        elif table in DERIVED:
            path = REPORTS / LEDGER
            cells = DERIVED[table]([ledger.facts[id] for id in row.saved["uses"]])
        else:
            continue
        for column, value in cells.items():
            reported = row[column].value if column in row else math.nan
            if reported in (HIDDEN, FEW):
                continue
            rtol, atol = TOLERANCES.get(column, 1e-8), TOLERANCES.get(column, 1e-9)
            if "rounded" in row and column in DECIMALS:
                atol += 10.0 ** -DECIMALS[column] / 2
            if not np.isclose(reported, value, rtol, atol, equal_nan=True):
                raise RoughdxError(
                    f"{ledger.steps[row.step]['folder']}/{FACTS} says that {row.id}.{column} is "
                    f"{reported}, but scikit-learn makes it {value:.10g} from {path}."
                )
            count += 1
    return f"{count:,} metrics and counts equal scikit-learn's, from the per-record predictions"
