"""Whether censoring depends on the predictors or the site, and what the weights cost."""

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.censoring import FEWEST_CENSORED, LEVEL
from roughdx.evaluation.metrics.metric import kish_size
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.provenance.facts import Column, Table

DEPENDS, INDEPENDENT, UNTESTED = "depends", "no clear dependence", "too few censored to test"
_MOST_NAMED = 5
COLUMNS = {
    "verdict": Column(
        "Censoring",
        "text",
        "Censoring before the horizon depends on the predictors or the site if the adjusted p is "
        f"below {LEVEL}. The weights then come from a Cox model of censoring, and otherwise from "
        f"the reverse Kaplan-Meier curve. The test needs {FEWEST_CENSORED} censored patients.",
    ),
    "p": Column(
        "Adjusted p",
        "p",
        "By score tests of a Cox model of censoring, for each term alone and for all together, "
        "with Bonferroni's adjustment.",
    ),
    "attribute": Column(
        "Censoring depends on",
        "name",
        f"Up to {_MOST_NAMED} attributes on which it clearly depends, each taken alone.",
    ),
    "attributes": Column("Attributes named", "count"),
    "site": Column("Depends on the site", "text", "Censoring clearly differs at some site."),
    "known_worth": Column(
        "Effective cases",
        "count",
        "How many cases of equal weight the weighted ones are worth, by Kish's formula.",
    ),
}


def censoring_table(study: str, cases: Cases, external: bool = False) -> Table:
    """State the verdict on censoring. The table is empty if the study has no follow-up."""
    table, outcome = Table(f"{'external_' * external}censoring", COLUMNS), outcome_of(cases)
    if isinstance(outcome, TimedOutcome):
        censoring = outcome.censoring
        names = [cases.features[column] for column in censoring.attributes[:_MOST_NAMED]]
        verdict = INDEPENDENT if censoring.p >= LEVEL else UNTESTED
        cells = {
            "verdict": DEPENDS if censoring.is_dependent else verdict,
            "p": censoring.p,
            "attribute": ", ".join(names) or None,
            "attributes": len(names) or None,
            "site": "yes" if censoring.site else None,
            # Rounded, since with nearly equal weights it would give away a count of a few.
            "known_worth": round(kish_size(outcome.weights), -1),
        }
        id = f"{study}.{'external' if external else 'data'}.censoring"
        table.add(id, cells, ["external" if external else "cases"])
    return table
