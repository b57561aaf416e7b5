"""What to distrust about each model, as sentences that every output repeats."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.decision.evidence import (
    Evidence,
    add_sentences,
    quote,
    quote_interval,
    quote_names,
)
from roughdx.privacy import HIDDEN
from roughdx.provenance.external_sets import set_of
from roughdx.provenance.facts import Column, Row, Table

# From this share of the records, a missing label or reference value is worth a caution.
LARGE_SHARE = 0.1
NONE_RECOMMENDED = (
    "No model clearly beats no skill, which gives every patient the same risk, so none is "
    "recommended."
)
COLUMNS = {
    "model": MODEL,
    "kind": Column("Kind of caution", "name"),
    "severity": Column("Severity", "name"),
    "text": Column("Caution", "sentence"),
    "brief": Column("In brief", "sentence"),
    "limitation": Column("As a paper's limitation", "sentence"),
}


@dataclass(frozen=True)
class Caution:
    """A warning about a model.

    `brief` is the short form that is shown beside a patient's result, and `limitation` is the form
    for a paper. `grounds` is the row of facts that gave rise to it.
    """

    kind: str
    brief: str
    text: str
    limitation: str
    grounds: Row
    is_grave: bool = True


Cautions = Iterator[Caution]


def caution_table(evidence: Evidence) -> Table:
    """List each model's cautions, the grave ones first."""
    table = Table("cautions", COLUMNS)
    for model in evidence.models:
        cautions = [
            *_standing(evidence, model),
            *_leaks(evidence),
            *_published(evidence),
            *_external_values(evidence, model),
            *_external(evidence, model),
            *_calibration(evidence, model),
            *_subgroups(evidence, model),
            *_sites(evidence, model),
            *_calls(evidence, model),
            *_sample(evidence),
            *_censoring(evidence),
            *_filled_reference(evidence),
            *_shortcuts(evidence, model),
            *_named_sets(evidence, model),
            _transport(evidence),
        ]
        numbers = Counter[str]()
        for caution in sorted(cautions, key=lambda caution: not caution.is_grave):
            numbers[caution.kind] += 1
            cells = {"model": model, "kind": caution.kind, "text": caution.text}
            cells |= {"brief": caution.brief, "severity": "grave" if caution.is_grave else "note"}
            cells["limitation"] = caution.limitation
            id = f"{evidence.study}.{model}.caution.{caution.kind}.{numbers[caution.kind]}"
            add_sentences(table, id, cells, [next(caution.grounds.facts()).id])
    return table


def _named_sets(evidence: Evidence, model: str) -> Cautions:
    """Give the cautions that rest on each named external set, each under that set's name."""
    for seen in evidence.external_sets:
        for caution in (
            *_external_values(seen, model),
            *_external(seen, model),
            *_calibration(seen, model),
            *_calls(seen, model),
            *_sample(seen),
            *_censoring(seen),
            *_filled_reference(seen),
        ):
            if set_of(caution.grounds):
                yield replace(
                    caution,
                    brief=seen.set_label + caution.brief,
                    text=seen.set_label + caution.text,
                    limitation=seen.set_label + caution.limitation,
                )


def _standing(evidence: Evidence, model: str) -> Cautions:
    choice, standing = evidence.only("leader"), evidence.only("standing", model=model)
    if "recommended" not in choice:
        past = "No model clearly outperformed the no-skill model, so none was recommended."
        yield Caution("none_recommended", "No model is recommended", NONE_RECOMMENDED, past, choice)
    elif model != choice["recommended"].value:
        text = f"This is not the recommended model, which is {quote(choice, 'recommended')}."
        if standing.get("useful") == "clearly worse":
            text += " It is clearly worse than giving every patient the same risk."
        elif standing.get("useful") != "clearly better":
            text += " It does not clearly beat giving every patient the same risk."
        elif standing["verdict"].value == "clearly behind":
            text += " Another model is clearly better."
        past = f"The recommended model was another, {quote(choice, 'recommended')}."
        yield Caution("not_recommended", "Not the recommended model", text, past, standing)
    gain = evidence.row("gains", model=model)
    if gain and gain["verdict"].value != "clearly better":
        is_worse = gain["verdict"].value == "clearly worse"
        verdict = "clearly worse than" if is_worse else "not clearly better than"
        yield Caution(
            "no_gain",
            f"{verdict.capitalize()} the reference",
            f"It is {verdict} the reference, {quote(gain, 'reference')}: the gain in "
            f"{quote(gain, 'score')} is {quote_interval(gain, 'adjusted')}.",
            f"The model was {verdict} the reference, {quote(gain, 'reference')}.",
            gain,
            is_worse,
        )


def _leaks(evidence: Evidence) -> Cautions:
    if leaks := evidence.having("remarks", "warning"):
        yield Caution(
            "leak",
            "A column gives the label away",
            f"{quote_names(leaks)}{': each' if leaks[1:] else ''} alone "
            f"{quote(leaks[0], 'warning')}, and is kept on request. If it is not known "
            f"{evidence.moment}, these scores mean nothing.",
            f"{quote_names(leaks)}{' each' if leaks[1:] else ''} identified the outcome almost "
            "perfectly, so the results are invalid unless this was known before the outcome.",
            leaks[0],
        )
    for row in evidence.having("remarks", "suspect"):
        yield Caution(
            "suspect",
            f"{quote(row, 'name')} may be known only after the outcome",
            f"{quote(row, 'name')} {quote(row, 'suspect')}, and is kept on request. If it is not "
            f"known {evidence.moment}, these scores are too good.",
            f"{quote(row, 'name')} may have been known only after the outcome, in which case "
            "performance was overestimated.",
            row,
        )


def _external_values(evidence: Evidence, model: str) -> Cautions:
    """Warn of external values that are missing, or unlike the study's."""
    if missing := evidence.rows("external_strange", way="missing"):
        yield Caution(
            "external_missing",
            "The external cases lack some predictors",
            f"Most or all external cases are missing {quote_names(missing)}. Those values were "
            "filled in from the study, so the external figures say little about them.",
            f"Most or all external cases were missing {quote_names(missing)}, so those values "
            "were imputed.",
            missing[0],
        )
    for row in evidence.rows("external_no_risk", model=model):
        count = "some" if row["count"].value == HIDDEN else quote(row, "count")
        cases = f"{count} of the {quote(evidence.only('external_account'), 'cases')}"
        yield Caution(
            "external_no_risk",
            "Some external cases would get no risk",
            f"In use it would give no risk to {cases} external cases, because too much is "
            "missing. The external figures include them, with the gaps filled in.",
            f"External performance included {cases} cases with imputed values for whom, in use, "
            "the model would give no risk because too much was missing.",
            row,
        )
    if strange := [row for row in evidence.rows("external_strange") if row.get("way") != "missing"]:
        yield Caution(
            "external_unlike",
            "The external cases are unlike the study's",
            f"The external cases are unlike the study's in {quote_names(strange)}. Check units "
            "and spellings before you trust the external figures.",
            f"The external cases differed markedly from the development cases in "
            f"{quote_names(strange)}, possibly in units or coding.",
            strange[0],
        )


def _external(evidence: Evidence, model: str) -> Cautions:
    scores = evidence.only("performance", model=model)
    for outside in evidence.having("external_performance", "auc_low", model=model):
        figure = f"On the external cases its AUC is {quote_interval(outside, 'auc')}"
        past = f"The external AUC was {quote_interval(outside, 'auc')}"
        if outside["auc_low"].value <= 0.5:
            text = f"{figure}, which is not clearly better than chance."
            past += ", which was not clearly better than chance."
            yield Caution(
                "external_failed", "Not shown to work on external cases", text, past, outside
            )
        elif outside["auc_high"].value < (scores.get("auc_low") or 0):
            text = f"{figure}, clearly below the study's {quote(scores, 'auc')}."
            past += f", clearly below the cross-validated {quote(scores, 'auc')}."
            yield Caution("external_failed", "Clearly worse on external cases", text, past, outside)
    if not evidence.row("gains", model=model, verdict="clearly better"):
        return
    for gain in evidence.rows("external_gains", model=model):
        if gain["verdict"].value != "clearly better":
            yield Caution(
                "gain_unconfirmed",
                "Its gain over the reference is not confirmed",
                "The external set does not confirm its gain over the reference: the gain in "
                f"{quote(gain, 'score')} there is {quote_interval(gain, 'adjusted')}.",
                "External validation did not confirm the gain over the reference.",
                gain,
            )


def _calibration(evidence: Evidence, model: str) -> Cautions:
    for table, subject, where in (
        ("calibration", "The risks", ""),
        ("external_calibration", "On the external cases, the risks", " on external cases"),
    ):
        for row in evidence.having(table, "verdict", model=model)[:1]:
            fault = quote(row, "verdict")
            if evidence.rows("per_class"):
                fault += f" for {quote(row, 'truth')}"
            yield Caution(
                table,
                f"Do not quote the risk: {fault}{where}",
                f"{subject} are {fault}, so do not quote them to patients as they are.",
                f"The predicted risks were {fault}{' in external validation' if where else ''}.",
                row,
            )


def _subgroups(evidence: Evidence, model: str) -> Cautions:
    for row in evidence.having("subgroups", "worse", model=model):
        where = f"where {quote(row, 'column')} is {quote(row, 'group')}"
        metric = "auc" if row["worse"].value == "AUC" else "sensitivity"
        yield Caution(
            "subgroup",
            f"Worse {where}",
            f"It does clearly worse {where}: its {quote(row, 'worse')} there is "
            f"{quote_interval(row, metric)}, against {quote(evidence.calls(model), metric)} in "
            "all cases.",
            f"Performance was clearly worse where {quote(row, 'column')} was "
            f"{quote(row, 'group')}: {quote(row, 'worse')} was {quote_interval(row, metric)}, "
            f"against {quote(evidence.calls(model), metric)} overall.",
            row,
        )


def _sites(evidence: Evidence, model: str) -> Cautions:
    for row in evidence.having("sites", "worse", model=model):
        site = f"{quote(row, 'column')} is {quote(row, 'group')}"
        figure = quote_interval(row, "auc" if row["worse"].value == "AUC" else "sensitivity")
        yield Caution(
            "site",
            f"Worse where {site}",
            f"It does clearly worse where {site} than at the other sites: trained without that "
            f"site, its {quote(row, 'worse')} there is {figure}.",
            "With each site left out in turn, performance was clearly worse where "
            f"{quote(row, 'column')} was {quote(row, 'group')}: {quote(row, 'worse')} was "
            f"{figure}.",
            row,
        )


def _calls(evidence: Evidence, model: str) -> Cautions:
    calls, target = evidence.calls(model), evidence.row("demand")
    if "positive" not in calls:
        return
    if "final" in calls and target and "sensitivity" in target:
        tests = [("In cross-validation", calls)]
        outside = evidence.rows("external_threshold", model=model)
        for where, row in tests + [("On the external cases", row) for row in outside]:
            if "sensitivity_high" in row and row.get("sensitivity_high") < target.get(
                "sensitivity"
            ):
                yield Caution(
                    "target_missed",
                    f"{where}, it misses more than was allowed",
                    f"{where} its sensitivity is {quote_interval(row, 'sensitivity')}, clearly "
                    f"below the {quote(target, 'sensitivity')} that was asked for.",
                    f"{where}, sensitivity was {quote_interval(row, 'sensitivity')}, clearly "
                    f"below the target of {quote(target, 'sensitivity')}.",
                    row,
                )
    if "final" not in calls and evidence.rows("threshold"):
        text = (
            "The study set a threshold for other models only. This one calls at a risk of one half."
        )
        past = "A threshold was set for other models only."
        yield Caution("no_threshold", "It has no threshold", text, past, calls)
    if "final" not in calls and calls["sensitivity"].value < 0.5:
        share = "most" if calls["sensitivity"].value else "all"
        text = f"With a cut-off at a risk of one half, it misses {share} "
        text += f"{evidence.positives(calls)}."
        if "recommended" in evidence.only("leader"):
            text += " Set a threshold before you use its calls."
        past = f"At a risk of one half, {share} {evidence.positives(calls)} were missed."
        brief = f"A cut-off of one half misses {share} cases"
        yield Caution("misses_most", brief, text, past, calls)


def _sample(evidence: Evidence) -> Cautions:
    size = evidence.only("sample_size")
    if size["verdict"].value != "large enough":
        is_small = size["verdict"].value == "too small"
        verdict = quote(size, "verdict") + ("" if is_small else " in size")
        needs = f"about {quote(size, 'needed')}"
        if not is_small:
            needs = f"between {quote(size, 'needed_least')} and {quote(size, 'needed_most')}"
        # A borderline study has met the criterion of the overall risk, which needs no estimate.
        if is_small and size["needed"].value == size["precision"].value:
            needs += " to estimate the overall risk precisely, however few its predictors"
        else:
            needs += " for its number of predictors"
        yield Caution(
            "sample_size",
            f"The study is {verdict}",
            f"The study is {verdict}: it has {quote(size, 'patients')} patients, and it needs "
            f"{needs}. Another sample could give a quite different model.",
            f"The study was {verdict}: it had {quote(size, 'patients')} patients, and needed "
            f"{needs}.",
            size,
            is_small,
        )
    for table, records in (("account", "records"), ("external_account", "external records")):
        for row in evidence.having(table, "unlabelled"):
            left_out = row["unlabelled"].value
            if left_out >= LARGE_SHARE * (left_out + row["cases"].value):
                yield Caution(
                    "unlabelled",
                    f"Many {records} had no label",
                    f"{quote(row, 'unlabelled')} of {quote(row, 'records')} {records} had no "
                    "label, and were left out. If they differ from the rest, the scores and the "
                    "risks are biased.",
                    f"The outcome was missing in {quote(row, 'unlabelled')} of "
                    f"{quote(row, 'records')} {records}, whose exclusion may have biased the "
                    "results.",
                    row,
                )


def _censoring(evidence: Evidence) -> Cautions:
    for prefix, where in (("", ""), ("external_", " in the external cases")):
        for row in evidence.rows(f"{prefix}censoring", verdict="depends"):
            causes = [quote(row, "attribute")] if "attribute" in row else []
            causes += ["the site"] if "site" in row else []
            cause = " and ".join(causes) or "the predictors"
            yield Caution(
                f"{prefix}censoring",
                f"Follow-up{where} depends on {cause}",
                f"Censoring{where} clearly depends on {cause}, so some kinds of patient were "
                "followed for less time. The weights allow for that. If patients also left for "
                "reasons that the table does not record, the risks and scores may be biased.",
                f"Censoring{where} depended on {cause}. The weights allowed for this, but not "
                "for any unrecorded reason for the end of follow-up.",
                row,
                is_grave=False,
            )


def _filled_reference(evidence: Evidence) -> Cautions:
    for prefix, cases in (("", "cases"), ("external_", "external cases")):
        for row in evidence.having(f"{prefix}reference_missing", "share"):
            if row["share"].value >= LARGE_SHARE:
                yield Caution(
                    "reference_filled",
                    f"The reference was missing in many {cases}",
                    f"The reference, {quote(row, 'model')}, lacked a value in "
                    f"{quote(row, 'missing')} of {quote(row, 'cases')} {cases}, and it was filled "
                    "in. That weakens the reference, and flatters any gain over it.",
                    f"The reference, {quote(row, 'model')}, had an imputed value in "
                    f"{quote(row, 'missing')} of {quote(row, 'cases')} {cases}, which favoured "
                    "the other models.",
                    row,
                )


def _shortcuts(evidence: Evidence, model: str) -> Cautions:
    """Warn of what a model may have learnt in place of the disease."""
    is_useful = evidence.row("standing", model=model, useful="clearly better")
    for row in evidence.rows("dominance", model=model) if is_useful else ():
        yield Caution(
            "dominance",
            f"It rests on {quote(row, 'attribute')}",
            f"One column, {quote(row, 'attribute')}, gives most of the skill of "
            f"{quote(row, 'model')} (about {quote(row, 'share')}). Check that it is known "
            f"{evidence.moment}, and does not follow from "
            f"{'the event' if evidence.target else 'it'}.",
            f"One predictor, {quote(row, 'attribute')}, accounted for most of the model's skill "
            f"(about {quote(row, 'share')}).",
            row,
            is_grave=False,
        )
    for row in evidence.having("grouping", "copies"):
        yield Caution(
            "copies",
            "Many cases are copies",
            f"{quote(evidence.only('account'), 'exact_repeat')} cases are {quote(row, 'copies')}. "
            "Each stayed in the fold of its original, but copies still count in the share of each "
            "class, and so in the risks. If rows were added to balance the classes, remove them.",
            f"{quote(evidence.only('account'), 'exact_repeat')} cases were copies of others. They "
            "shared a fold with their originals, but counted towards the prevalence.",
            row,
            is_grave=False,
        )
    if gappy := evidence.having("remarks", "gaps"):
        yield Caution(
            "gaps",
            "Missing values predict the label",
            f"In {quote_names(gappy)}, {quote(gappy[0], 'gaps')}. The models may be learning who "
            "was tested, which can differ in another clinic.",
            f"Missingness in {quote_names(gappy)} was associated with the outcome, so the models "
            "may reflect local testing practice.",
            gappy[0],
            is_grave=False,
        )


def _published(evidence: Evidence) -> Cautions:
    """Say that nothing can keep a published equation's own patients out of its test."""
    for row in evidence.having("formulas", "origin"):
        name = quote(row, "model")
        yield Caution(
            "published",
            "A published equation may have seen these patients",
            f"The equation of {name} was fitted elsewhere. If any of these patients helped to "
            "develop it, its scores here are too good.",
            f"Overlap with the patients on whom the equation of {name} was developed could not be "
            "checked.",
            row,
            is_grave=False,
        )


def _transport(evidence: Evidence) -> Caution:
    """Say how far the models were tested on patients from elsewhere."""
    sets = [seen.only("external_account") for seen in evidence.external_sets]
    if sets and all("start" in row for row in sets):
        text = "The models were tested on later patients from the same source, and not elsewhere."
        past = "Validation was temporal, and did not include patients from another source."
        brief = "Tested on later patients only"
        return Caution("temporal_only", brief, text, past, sets[0], is_grave=False)
    if sets[1:]:
        text = f"The external sets were {quote_names(sets)}. Other places may differ."
        past = f"External validation was limited to the sets {quote_names(sets)}."
        brief = "Tested on several external sets"
        return Caution("several_external", brief, text, past, sets[0], is_grave=False)
    for outside in sets:
        text = f"There was one external set, of {quote(outside, 'cases')} cases. "
        text += "Other places may differ."
        past = f"External validation was limited to one set of {quote(outside, 'cases')} cases."
        return Caution(
            "one_external", "Tested on one external set", text, past, outside, is_grave=False
        )
    text = (
        "The models were not tested on an external set of patients, and often do worse elsewhere."
    )
    account = evidence.only("account")
    past = "There was no external validation."
    return Caution("no_external", "Not tested elsewhere", text, past, account, is_grave=False)
