"""Why a model is recommended or none is, and how each model calls its cases, as sentences."""

from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.decision.cautions import NONE_RECOMMENDED, caution_table
from roughdx.analyses.decision.evidence import Evidence, add_sentences, quote, quote_interval
from roughdx.provenance.facts import Column, Facts, Row, Table

RECOMMENDATION = {
    "model": Column(
        "Model on show", "model", "The recommended model or, where none is, the leading one."
    ),
    "reason": Column("Why", "sentence"),
    "shortfall": Column("Why the leading model falls short", "sentence"),
}
USE = {
    "model": MODEL,
    "scores": Column("Scores", "sentence"),
    "calls": Column("Calls", "sentence"),
    "external": Column("On the external cases", "sentence"),
}


def decision_tables(study: str, facts: Facts) -> list[Table]:
    evidence = Evidence(facts, study)
    choice = evidence.only("leader")
    featured = choice["recommended" if "recommended" in choice else "model"]
    recommendation, use = Table("recommendation", RECOMMENDATION), Table("model_use", USE)
    cells = {"model": featured.value, "reason": _reason(evidence)}
    if "recommended" not in choice:
        cells["shortfall"] = _shortfall(evidence, featured.value)
    add_sentences(recommendation, f"{study}.leader.decision", cells, [featured.id])
    for model in evidence.models:
        sentences = {
            "model": model,
            "scores": _scores(evidence, model),
            "calls": _calls(evidence, model),
            "external": " ".join(_external(seen, model) for seen in evidence.external_sets) or None,
        }
        add_sentences(use, f"{study}.{model}.in_words", sentences)
    return [recommendation, use, caution_table(evidence)]


def _reason(evidence: Evidence) -> str | None:
    choice = evidence.only("leader")
    if "recommended" not in choice:
        return NONE_RECOMMENDED
    if choice["models"].value == 1:
        return None
    model, ahead = choice["recommended"].value, choice.get("ahead")
    is_ahead = evidence.row("gains", model=model, verdict="clearly better")
    if not evidence.row("standing", model=model, verdict="could be the best"):
        steps = ["It has the best score of the useful models."]
    elif choice["contenders"].value == 1:
        steps = ["No other could be the best."]
    else:
        steps = _among_contenders(choice, bool(is_ahead))
    if gain := evidence.row("gains"):
        reference = quote(gain, "reference")
        if is_ahead:
            which = "is the only useful model that clearly" if ahead == 1 else "clearly"
            steps.append(f"It {which} beats the reference, {reference}.")
        elif ahead:
            steps.append(
                f"Any model that clearly beats the reference, {reference}, is clearly "
                "miscalibrated or clearly behind."
            )
        elif gain["reference"].value == model:
            steps.append("It is the reference, and no other useful model clearly beats it.")
        else:
            steps.append(f"No useful model clearly beats the reference, {reference}.")
    return " ".join(steps)


def _among_contenders(choice: Row, is_ahead: bool) -> list[str]:
    """Tell the steps from the models that could be the best to the recommended one."""
    steps = [f"On these data any of {quote(choice, 'contenders')} models could be the best."]
    among, set_aside = "useful one of them", choice["set_aside"].value
    if set_aside:
        verb = "was" if set_aside == 1 else "were"
        steps.append(
            f"Of these, {quote(choice, 'set_aside')} {verb} set aside as clearly miscalibrated."
        )
        among = "useful one of the rest"
    if is_ahead:
        among += " to beat the reference"
    margin = f"within {quote(choice, 'margin')} points of skill"
    if choice["shortlisted"].value == 1:
        return [*steps, f"This is the only {among}."]
    if choice["recommended"].value == choice["best_shortlisted"].value:
        return [*steps, f"This is the best {among}, and no simpler one is {margin}."]
    best = quote(choice, "best_shortlisted")
    model = quote(choice, "recommended")
    return [*steps, f"The best {among} is {best}, and {model} is the simplest {margin} of that."]


def _shortfall(evidence: Evidence, model: str) -> str:
    """Quote the interval of the gain over no skill, since the AUC's may seem to say otherwise."""
    score = quote(evidence.only("leader"), "score")
    gain = quote_interval(evidence.only("standing", model=model), "gain")
    text = f"Its gain in {score} over no skill is {gain}, allowing for the number of models."
    if (evidence.only("performance", model=model).get("auc_low") or 0) > 0.5:
        text += " The verdict rests on that, not on the AUC's own interval, which is above a half."
    return text


def _scores(evidence: Evidence, model: str) -> str:
    row = evidence.only("performance", model=model)
    text = f"It gives the risk of {evidence.target}. " if evidence.target else ""
    text += f"In cross-validation: Brier score {quote(row, 'brier')}"
    text += f", AUC {quote_interval(row, 'auc')}"
    if lines := evidence.having("calibration", "slope", model=model):
        text += f", calibration slope {'/'.join(quote(line, 'slope') for line in lines)}"
    return f"{text}."


def _calls(evidence: Evidence, model: str) -> str:
    counts, rates = evidence.only("calls", model=model), evidence.calls(model)
    sensitivity, specificity = (
        quote_interval(rates, rate) for rate in ("sensitivity", "specificity")
    )
    if "positive" not in counts:
        return (
            f"It is right in {quote_interval(rates, 'accuracy')} of cases, and wrong in "
            f"{quote(counts, 'wrong')} of {quote(counts, 'cases')}. In an average class, "
            f"sensitivity is {sensitivity} and specificity {specificity}."
        )
    errors = f"{_errors(evidence, model)}: sensitivity {sensitivity}, specificity {specificity}."
    if "threshold" in counts:
        return f"At its threshold, a risk of {quote(counts, 'threshold')}, it {errors}"
    return (
        f"A cut-off that finds {quote(counts, 'benchmark')} of {evidence.positives(counts)} "
        f"would clear {quote(counts, 'benchmark_specificity')} of the others. With no threshold "
        f"set, it calls at a risk of one half, and {errors}"
    )


def _errors(evidence: Evidence, model: str, prefix: str = "") -> str:
    row = evidence.only(f"{prefix}calls", model=model)
    if "positive" not in row:
        return f"is wrong in {quote(row, 'wrong')} of {quote(row, 'cases')}"
    followed = evidence.row(f"{prefix}follow_up")
    about = "an estimated " if followed and followed.get("censored") else ""
    return (
        f"misses {about}{quote(row, 'missed')} of {quote(row, 'positives')} "
        f"{evidence.positives(row)} and wrongly flags {about}{quote(row, 'false_alarms')} of "
        f"{quote(row, 'negatives')} others"
    )


def _external(evidence: Evidence, model: str) -> str:
    scores = evidence.only("external_performance", model=model)
    text = evidence.set_label
    text += f"On {quote(evidence.only('external_account'), 'cases')} external cases "
    if "auc" in scores:
        text += f"its AUC is {quote_interval(scores, 'auc')}, and "
    text += f"it {_errors(evidence, model, 'external_')}."
    counts = evidence.only("external_calls", model=model)
    # This answers the figure that `_calls` gives for a model with no threshold.
    if "benchmark_specificity" in counts and "threshold" not in evidence.only("calls", model=model):
        text += (
            f" There, a cut-off that finds {quote(counts, 'benchmark')} of "
            f"{evidence.positives(counts)} would clear "
            f"{quote(counts, 'benchmark_specificity')} of the others."
        )
    return text + _external_calibration(evidence, model)


def _external_calibration(evidence: Evidence, model: str) -> str:
    """With several classes, each figure is given class by class, and without its interval."""
    figures = []
    for column, name in (("slope", "slope"), ("observed_expected", "observed/expected")):
        if lines := evidence.having("external_calibration", column, model=model):
            values = (
                [f"{quote(line, column)} for “{quote(line, 'truth')}”" for line in lines]
                if evidence.rows("per_class")
                else [quote_interval(lines[0], column)]
            )
            figures.append(f"{name} {', '.join(values)}")
    return f" External calibration: {'; '.join(figures)}." if figures else ""
