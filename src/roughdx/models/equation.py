"""A logistic or a Cox regression's equation, with standard errors where they are valid."""

from dataclasses import replace
from typing import Any

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.methods.folds import group_codes
from roughdx.methods.logistic import inverse_penalty
from roughdx.methods.numerics.ridge import with_ones
from roughdx.models.formula import Formula, Term
from roughdx.models.splines.settings import UNPENALISED

_EVENTS_EACH, _MOST_FILLED, _SEPARATED = 5, 0.05, 10
_UNDETERMINED = "some attributes repeat each other, or separate the classes"


def equation(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    """Each class is set against the first, and each level against the one that fills gaps."""
    preparer, classifier = fitted.preparer_, fitted.classifier_
    slopes = classifier.coef_ / preparer.scale_
    starts = classifier.intercept_ - slopes @ preparer.mean_
    if len(slopes) > 1:
        slopes, starts = slopes[1:] - slopes[0], starts[1:] - starts[0]
    columns, levels = preparer.columns_, preparer.levels_
    for usual in np.flatnonzero(levels == preparer.typical_[columns]):
        starts += slopes[:, usual]
        slopes[:, columns == columns[usual]] -= slopes[:, [usual]]
    kept = np.flatnonzero(np.isfinite(preparer.scale_) & (levels != preparer.typical_[columns]))
    terms = [
        Term(column, "value", None, weights)
        if np.isnan(level)
        else Term(column, "is", level, weights)
        for column, level, weights in zip(
            columns[kept].tolist(), levels[kept].tolist(), slopes.T[kept].tolist(), strict=True
        )
    ]
    is_penalised = inverse_penalty(classifier) < UNPENALISED
    if not (caveat := _caveat(fitted, cases, is_penalised, was_chosen, len(kept))):
        errors = _errors(preparer.transform(cases.X)[:, kept], fitted, cases)
        if errors.max(initial=0) < _SEPARATED:
            unscaled_errors = (errors / preparer.scale_[kept]).tolist()
            terms = [
                replace(term, error=error)
                for term, error in zip(terms, unscaled_errors, strict=True)
            ]
        else:
            caveat = _UNDETERMINED
    return Formula(terms, preparer.typical_.tolist(), starts.tolist(), caveat=caveat)


def spline_equation(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    """The equation of a `SplineRegression`, over the table's columns."""
    preparer, classifier = fitted.preparer_, fitted.classifier_
    prepared, columns = classifier.formula_, preparer.columns_.tolist()
    terms = [replace(term, column=columns[term.column]) for term in prepared.terms]
    is_auto, is_determined = classifier.stated is None, classifier.largest_error_ < _SEPARATED
    is_penalised = classifier.c < UNPENALISED
    caveat = _caveat(fitted, cases, is_penalised, was_chosen or is_auto, len(terms))
    if not (caveat := caveat or (None if is_determined else _UNDETERMINED)):
        errors = np.sqrt(np.diag(classifier.covariance_[0])).tolist()
        terms = [replace(term, error=error) for term, error in zip(terms, errors, strict=True)]
    limits = dict(zip(columns, prepared.limits, strict=True))
    owners, every_column = np.array([term.column for term in terms]), range(len(cases.features))
    owned = (np.flatnonzero(owners == column) for column in every_column)
    return Formula(
        terms,
        preparer.typical_.tolist(),
        prepared.intercepts,
        caveat=caveat,
        limits=[limits.get(column, [None, None]) for column in every_column],
        covariances=[
            classifier.covariance_[:, places[:, None], places].tolist()
            if len(places) and is_determined
            else []
            for places in owned
        ],
    )


def cox_equation(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    """The equation of a `SplineCox`, with its baseline. Any errors are those of the event's sum."""
    from roughdx.methods.survival.proportionality import clearly_drifting

    assert cases.follow_up is not None
    prepared, columns = fitted.classifier_.formula_, fitted.preparer_.columns_
    added = prepared.design(fitted.preparer_.transform(cases.X))
    added *= [term.weights[0] for term in prepared.terms]
    owners = np.array([term.column for term in prepared.terms], dtype=int)
    parts = added @ (owners[:, None] == np.unique(owners))
    patients = group_codes(cases.groups, len(parts))
    drifts = clearly_drifting(parts, cases.follow_up.time, cases.follow_up.event, patients)
    return replace(
        spline_equation(fitted, cases, was_chosen),
        times=prepared.times,
        baseline=prepared.baseline,
        drifting=columns[np.unique(owners)[drifts]].tolist(),
    )


def _caveat(
    fitted: Any, cases: Cases, is_penalised: bool, was_chosen: bool, terms: int
) -> str | None:
    missing = np.isnan(cases.X[:, fitted.preparer_.columns_]).mean(axis=0).max()
    known = None if cases.follow_up is None else cases.follow_up.known
    is_cox = bool(getattr(fitted.classifier_, "formula_", Formula([], [])).baseline)
    events = cases.y.sum() if is_cox else np.bincount(cases.y, known).min()
    reasons = {
        "the penalty shrinks the coefficients": is_penalised,
        "its attributes or settings were chosen on these cases": was_chosen,
        "there are more than two classes": len(cases.classes) > 2,
        "there are too few events for so many terms": events < _EVENTS_EACH * terms,
        "too many values were filled in": missing > _MOST_FILLED,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _errors(inputs: np.ndarray, fitted: Any, cases: Cases) -> np.ndarray:
    """Wald standard errors or, with repeated patients or censoring weights, sandwich errors.

    These take the weights as known, which errs on the wide side.
    """
    weights = outcome_of(cases).weights
    design, risk = with_ones(inputs), fitted.predict_proba(cases.X)[:, 1]
    information = (design.T * risk * (1 - risk) * weights) @ design
    if np.linalg.eigvalsh(information)[0] < _SEPARATED**-2:
        return np.full(inputs.shape[1], np.inf)
    covariance = np.linalg.inv(information)
    ids, patients = np.unique(cases.groups, return_inverse=True)
    if len(ids) < len(patients) or (weights != 1).any():
        pulls = np.zeros((len(ids), design.shape[1]))
        np.add.at(pulls, patients, design * (weights * (cases.y - risk))[:, None])
        covariance = covariance @ pulls.T @ pulls @ covariance * len(ids) / (len(ids) - 1)
    return np.sqrt(np.diag(covariance))[1:]
