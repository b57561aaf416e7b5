"""The claims of the RS-GA-BP thesis."""

from functools import partial

from roughdx.analyses.claims.judging import Claim, Evidence
from roughdx.analyses.comparison.performance import TEST
from roughdx.evaluation.comparison import ALPHA, difference, holm
from roughdx.provenance.facts import Column

RIVALS = ("bp", "rs_bp", "ga_bp", "svm")


def accuracy(evidence: Evidence) -> tuple[str, bool]:
    evidence.require_records()
    published = evidence.published("accuracy")
    value, low, high = (evidence[f"rs_ga_bp.accuracy{end}"] for end in ("", "_low", "_high"))
    holds = published.value <= high.value
    measured = f"{value} by cross-validation ({low} to {high})"
    measured += "." if holds else ", so even the top of the interval falls short."
    if bins := evidence.rows("holdout_histogram", model="rs_ga_bp"):
        splits = evidence["holdout.rs_ga_bp.spread.splits"]
        lucky = evidence.note(
            "lucky",
            sum(row["count"].value for row in bins if row["accuracy"].value >= published.value),
            Column("Lucky splits", "count", "Hold-out splits that reach the published accuracy."),
        )
        if lucky.value and not holds:
            measured += " One lucky split can give the published figure:"
        measured += f" {lucky} of {splits} single hold-outs reach {published}."
    return measured, holds


def reduction(evidence: Evidence) -> tuple[str, bool]:
    evidence.require_records()
    size, unbinned = evidence["reduct.whole.size"], evidence["reduct.raw.3.size"]
    measured = (
        f"{size} of {evidence['data.features']} with the bins in use; {unbinned} with no bins."
    )
    return measured, size.value == evidence.published("reduced").value


def best(metric: str, evidence: Evidence) -> tuple[str, bool]:
    evidence.require_records()
    ours = evidence.estimate("rs_ga_bp", metric)
    tests = [difference(ours, evidence.estimate(rival, metric)) for rival in RIVALS]
    clear = [p < ALPHA for p in holm([test.p for test in tests])]
    beaten = evidence.note(
        "beaten",
        sum(is_clear and test.value > 0 for is_clear, test in zip(clear, tests, strict=True)),
        Column("Rivals clearly beaten", "count", f"By {TEST}, with Holm's adjustment."),
    )
    scores = sorted(
        (evidence[f"{rival}.{metric}"] for rival in RIVALS), key=lambda score: score.value
    )
    measured = (
        f"{evidence[f'rs_ga_bp.{metric}']}, against {scores[0]} to {scores[-1]} for the others. "
        f"Rivals clearly beaten: {beaten}."
    )
    return measured, beaten.value == len(RIVALS)


def gain(evidence: Evidence) -> tuple[str, bool]:
    evidence.require_records()
    test = difference(
        evidence.estimate("rs_ga_bp", "accuracy"), evidence.estimate("bp", "accuracy")
    )
    ends = f"95% interval around {{gain}}, by {TEST}."
    value = evidence.note(
        "gain", test.value, Column("Gain", "points", "RS-GA-BP less BP, in points.")
    )
    low = evidence.note("gain_low", test.low, Column("Gain, lower end", "points", ends))
    high = evidence.note("gain_high", test.high, Column("Gain, upper end", "points", ends))
    holds = test.low > 0 and evidence.published("gain").value <= test.high
    return f"{value} points over plain BP ({low} to {high}).", holds


def start(measure: str, words: str, evidence: Evidence) -> tuple[str, bool]:
    names = (measure, f"plain_{measure}", f"{measure}_p", "ga_cost")
    ours, plain, p, work = (evidence[f"rs_ga_bp.start.{name}"] for name in names)
    measured = words.format(ours=ours, plain=plain, p=p, work=work)
    return measured, ours.value < plain.value and p.value < ALPHA


AHEAD = f"Ahead of BP, RS-BP, GA-BP and SVM, each with a Holm-adjusted p below {ALPHA}."
CLAIMS = [
    Claim(
        "accuracy",
        "RS-GA-BP is {accuracy} accurate.",
        "The cross-validated 95% interval reaches the published figure.",
        accuracy,
    ),
    Claim(
        "reduction",
        "{attributes} attributes reduce to {reduced}.",
        "The whole table's reduct has that size. The thesis names no bins: our default of four "
        "was chosen because it gives this size.",
        reduction,
    ),
    Claim("most_accurate", "RS-GA-BP is the most accurate.", AHEAD, partial(best, "accuracy")),
    Claim("most_sensitive", "RS-GA-BP is the most sensitive.", AHEAD, partial(best, "sensitivity")),
    Claim(
        "gain",
        "Accuracy rises by {gain}.",
        "The 95% interval of the gain is above zero and reaches the published figure. The thesis "
        "names no baseline: we take plain BP.",
        gain,
    ),
    Claim(
        "faster",
        "The GA start converges faster.",
        f"RS-GA-BP needs fewer epochs than RS-BP to near the final error, with p below {ALPHA}. "
        "The GA's own work is not counted.",
        partial(
            start,
            "epochs",
            "{ours} epochs against {plain} (p {p}), but the GA costs as much as {work} more.",
        ),
    ),
    Claim(
        "minima",
        "The GA start avoids local minima.",
        f"RS-GA-BP ends with a lower training error than RS-BP, with p below {ALPHA}.",
        partial(start, "error", "Final training error {ours} against {plain} (p {p})."),
    ),
]
