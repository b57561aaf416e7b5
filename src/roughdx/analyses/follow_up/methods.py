"""The paragraph of a paper's methods that says how censoring was allowed for."""

from roughdx.analyses.follow_up.summary import WEIGHTED
from roughdx.provenance.facts import Facts


def censoring_methods(facts: Facts, study: str) -> str:
    (followed,) = facts.table(study, "follow_up")
    estimator, competes = followed.get("estimator"), "competing" in followed
    sentences = [f"All measures refer to the risk by {followed.get('period')}."]
    if followed.get("censored"):
        sentences += _weighting(is_modelled=estimator == WEIGHTED)
    else:
        sentences.append("No development case was censored before then.")
    sentences.append(
        "The AUC was the cumulative/dynamic time-dependent AUC"
        + (", with patients who had a competing event among the controls." if competes else ".")
    )
    observed = "estimated with the same weights" if estimator == WEIGHTED else estimator
    sentences.append(
        "For the ratio of observed to expected risk, for net benefit (among the patients at or "
        f"above each threshold) and in groups of predicted risk, the observed risk was {observed}."
    )
    if "horizon_slope" in facts.table(study, "calibration")[0].table["columns"]:
        sentences.append(
            "The calibration slope was the coefficient of a Cox regression, up to the horizon, on "
            "the complementary log-log of the predicted risks. The calibration intercept, and the "
            "slope in any subgroup or site, came from weighted logistic regression at the horizon."
        )
    else:
        sentences.append(
            "The calibration slope and intercept came from weighted logistic regression at the "
            "horizon."
        )
    sentences.append("Median follow-up was estimated by the reverse Kaplan–Meier method.")
    return " ".join(sentences)


def _weighting(is_modelled: bool) -> list[str]:
    source = (
        "Censoring clearly depended on the predictors or the site, so that probability came from "
        "a penalised Cox model of censoring. We assumed that it was otherwise unrelated to the "
        "outcome."
        if is_modelled
        else "That probability came from the reverse Kaplan–Meier method, which assumes that "
        "censoring was unrelated to the outcome."
    )
    return [
        "For the AUC, Brier score, calibration curve, sensitivity and specificity, each case whose "
        "outcome was known was weighted by the inverse of its probability of being uncensored, so "
        "counts of missed cases and false alarms are estimates.",
        source,
        "Any model that was not fitted to the times themselves used such weights too, estimated "
        "within its training data.",
    ]
