"""`roughdx validate`: say whether a saved model still holds on new patients with outcomes."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

from roughdx.cli.options import reading_settings
from roughdx.errors import RoughdxError, choices
from roughdx.evaluation.drift import DRIFTED, HOLDS
from roughdx.evaluation.validation import RISKS
from roughdx.models.metadata import About
from roughdx.models.saved import OLD_SUFFIX, SUFFIX, SavedModel
from roughdx.prediction.labelled import NOT_COMPARED, NewPatients, read_patients
from roughdx.prediction.published import (
    Request,
    describe_file,
    describe_published,
    study_model,
)
from roughdx.prediction.validation import WITHHELD, validate
from roughdx.provenance.ledger import Ledger

LABELS = {
    "auc": "AUC",
    "brier": "Brier score",
    "observed_expected": "Observed / expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "horizon_slope": "Slope at the horizon",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Positive predictive value",
    "accuracy": "Accuracy",
}
for _risk in RISKS:
    LABELS |= {f"net_benefit.{_risk}": f"Net benefit at {_risk}%"}
    LABELS |= {f"treat_all.{_risk}": "  of treating all"}


def run(options: Namespace) -> None:
    given = reading_settings(options)
    given |= {key: vars(options)[key] for key in ("label", "id", "time")}
    request = Request(options.file, reading_settings(options), options.model)
    if options.model and options.model.endswith((SUFFIX, OLD_SUFFIX)):
        model = SavedModel.load(Path(options.model))
        patients = read_patients(model.about, options.file, given)
        describe_file(model)
    else:
        model, patients = _from_study(request, given, options.study)
    result = validate(model, patients, options.by)
    print(json.dumps(result, indent=1) if options.json else "\n".join(_lines(result, model.about)))


def _from_study(
    request: Request, given: dict[str, Any], named: str | None
) -> tuple[SavedModel, NewPatients]:
    ledger = Ledger.load()
    if named and named not in ledger.studies:
        raise RoughdxError(f"--study: no such study. {choices(named, ledger.studies)}")
    studies, suited, faults = [named] if named else ledger.studies, {}, []
    for study in studies:
        try:
            name, model = study_model(ledger, study, request)
            patients = read_patients(model.about, request.path, given)
            if patients.overlap is None:
                raise RoughdxError(
                    f"The new patients cannot be told from the study's: {NOT_COMPARED}. Restore "
                    "it, or name the model's .onnx file with --model to go on without that check."
                )
            suited[study, name] = model, patients
        except RoughdxError as error:
            faults.append(f"{study}: {error}" if len(studies) > 1 else str(error))
    if not suited:
        raise RoughdxError("\n".join(faults))
    if len(suited) > 1:
        names = ", ".join(study for study, _ in suited)
        raise RoughdxError(f"The file suits the studies {names}. Choose one with --study.")
    (((study, name), (model, patients)),) = suited.items()
    describe_published(ledger, study, name, model, request)
    return model, patients


def _lines(result: dict[str, Any], about: About) -> Iterator[str]:
    yield from _account(result, about)
    if unlabelled := result["records"] - result["cases"]:
        yield f"Rows with no outcome were left out: {unlabelled:,}."
    if result["no_risk"]:
        yield fill(
            "Cases that lack most of what the model relies on, and were scored with the missing "
            f"values filled in: {result['no_risk']}.",
            100,
        )
    if not about.development:
        yield "This file has no figures from development, so only calibration is tested, and only"
        yield "columns that are mostly outside the study's range or categories are named."
    if result["overlap"] is None:
        yield fill(f"Training patients were not looked for: {NOT_COMPARED}.", 100)
    else:
        yield f"No training patient was found: {result['overlap']}."
    for group in result.get("groups", ()):
        yield f"\n{result['by']}: {group['group']}"
        if group["verdict"] == WITHHELD:
            yield f"Cases: {group['cases']}. No figures are given, since a class is absent, or they"
            yield "would reveal a count of a few patients here or in another group."
        else:
            yield from _account(group | {"threshold": about.threshold}, about, result["by"])


def _account(result: dict[str, Any], about: About, by: str | None = None) -> Iterator[str]:
    """The verdict, figures, calls and shifted columns of all the cases, or of one group."""
    verdict = _verdict(result, bool(about.development))
    yield fill(f"Verdict on {result['cases']:,} cases: {verdict}", 100)
    before = result.get("development") or {}
    labels = LABELS | {
        f"intercept.{place}": f"Intercept of {name}" for place, name in enumerate(about.classes, 1)
    }
    width = max(map(len, labels.values())) + 2
    heading = f"{'':{width}}{'New cases (95% interval)':28}{'Development' if before else ''}"
    yield "\n" + heading.rstrip()
    for name, label in labels.items():
        if result.get(name) is not None:
            yield f"{label:{width}}{_figure(result, name):28}{_figure(before, name)}".rstrip()
    yield "\n" + fill(_calls(result, about), 100)
    shifted = "; ".join(f"{shift['column']} ({shift['way']})" for shift in result["shifted"])
    if by in about.schema.features:
        yield "The groups differ in a predictor, so their AUCs and columns are not tested."
    else:
        yield fill(f"Shifted columns: {shifted or 'none was found'}.", 100)


def _verdict(result: dict[str, Any], has_development: bool) -> str:
    if result["verdict"] == DRIFTED:
        or_always = "" if has_development else ", or was never calibrated"
        return f"the model has drifted{or_always}: {', and '.join(result['reasons'])}."
    if result["verdict"] == HOLDS:
        return "the model holds. No test shows a clear change for the worse."
    return f"too few cases to tell. About {result['needed']:,} are needed."


def _figure(figures: dict[str, Any], name: str) -> str:
    if name not in figures:
        return ""
    return f"{figures[name]:6.3f} ({figures[name + '_low']:.3f} to {figures[name + '_high']:.3f})"


def _calls(result: dict[str, Any], about: About) -> str:
    threshold = about.threshold
    rule = "By the likeliest class" if threshold is None else f"At a risk of {threshold:.1%}"
    if "missed" not in result:
        return f"{rule}, {result['wrong']:,} calls are wrong."
    return (
        f"{rule}, it misses {result['missed']:,} of {result['positives']:,} “{about.classes[1]}” "
        f"cases, with {result['false_alarms']:,} false alarms among {result['negatives']:,} others."
        + (" These counts are estimates at the horizon." if about.follow_up else "")
    )
