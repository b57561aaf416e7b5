"""Which model leads, and whether its lead is more than noise."""

from itertools import combinations

from roughdx.analyses.comparison.performance import MODEL, ranked
from roughdx.evaluation.comparison import ALPHA, difference, holm
from roughdx.evaluation.estimates import Estimates
from roughdx.provenance.facts import Column, Table

TEST = "Nadeau and Bengio's corrected t-test on the same folds, with no credit for repeats"
GAPS = {
    "model": MODEL,
    "leader": MODEL,
    "gap": Column(
        "Leader's margin", "points", "Accuracy of {leader} less that of {model}, in points."
    ),
    "gap_low": Column("Margin, lower end", "points", f"95% interval around {{gap}}, by {TEST}."),
    "gap_high": Column("Margin, upper end", "points", f"95% interval around {{gap}}, by {TEST}."),
    "pairs": Column("Pairs of models", "count"),
    "p": Column(
        "Adjusted p",
        "p",
        f"{TEST}. The leader was picked after seeing the scores, so Holm's adjustment is over "
        "all {pairs} pairs of models.",
    ),
    "verdict": Column("Verdict", "text", f"Clear if the adjusted p, here {{p}}, is below {ALPHA}."),
}
LEADER = {
    "model": Column("Leading model", "model", "The highest cross-validated accuracy."),
    "rivals": Column("Other models", "count", "Models that the leader was compared with."),
    "tied": Column(
        "Models not clearly behind",
        "count",
        f"{{tied}} of {{rivals}} models have an adjusted p of {ALPHA} or more against {{model}}.",
    ),
    "verdict": Column(
        "The lead",
        "text",
        "A lead is more than noise if it is clear against every other model. "
        "Here {tied} of {rivals} are not clearly behind.",
    ),
}


def leader_tables(study: str, estimated: Estimates) -> list[Table]:
    leader, *rivals = order = ranked(estimated)
    # The first pairs are the leader against each rival.
    tests = [
        difference(estimated[first]["accuracy"], estimated[second]["accuracy"])
        for first, second in combinations(order, 2)
    ]
    adjusted = holm([test.p for test in tests])
    everyone = [f"model/{model}" for model in sorted(order)]
    gaps, summary = Table("gaps_to_leader", GAPS), Table("leader", LEADER)
    for rival, test, p in zip(rivals, tests, adjusted, strict=False):
        gaps.add(
            f"{study}.{rival}.behind",
            {"model": rival, "leader": leader, "pairs": len(tests), "p": p}
            | {"gap": test.value, "gap_low": test.low, "gap_high": test.high}
            | {"verdict": "clearly behind" if p < ALPHA else "no clear difference"},
            everyone,
        )
    tied = sum(p >= ALPHA for p in adjusted[: len(rivals)])
    verdict = "within noise" if tied else "more than noise"
    cells = {"rivals": len(rivals), "tied": tied, "verdict": verdict} if rivals else {}
    summary.add(f"{study}.leader", {"model": leader} | cells, everyone)
    return [summary, gaps]
