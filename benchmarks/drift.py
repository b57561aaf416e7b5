"""How often `roughdx validate` gives each verdict, where the truth is known.

python -m benchmarks.drift
"""

from collections import Counter

import numpy as np
from scipy.special import expit

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.drift import DRIFTED, HOLDS, TOO_FEW, judge
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.influence import Figure
from roughdx.evaluation.outcome import Outcome, outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.evaluation.validation import validation_figures

DEVELOPMENT_CASES = 500


def sample(
    rng: np.random.Generator, size: int, odds: float, timed: bool
) -> tuple[dict[str, Figure], Predictions, Outcome]:
    """Score a model on patients whose true odds are `odds` times those that it gives."""
    marker, rows = rng.normal(size=size), np.arange(size)
    log_odds = 1.2 * marker - 1.5
    risk, true_risk = expit(log_odds), expit(log_odds + np.log(odds))
    time = rng.exponential(-1 / np.log1p(-true_risk))  # The horizon is 1.
    y, follow_up = time <= 1, None
    if timed:
        lost = rng.uniform(0, 3, size)
        follow_up = FollowUp(np.minimum(time, lost), (time <= lost).astype(int), 1)
        y = follow_up.event
    names = ["marker"], [None], ["well", "ill"]
    cases = Cases(marker[:, None], y.astype(int), rows, rows + 1, *names, follow_up=follow_up)
    outcome, scores = outcome_of(cases), np.c_[1 - risk, risk]
    lines = prediction_lines(cases, Split(1, 1, rows[:0], rows), scores, None, outcome)
    return validation_figures(Predictions(lines), cases, outcome), Predictions(lines), outcome


def verdicts(
    samples: int, size: int, odds: float, timed: bool = False, developed: bool = True
) -> dict[str, float]:
    """The share of each verdict. A `developed` model has figures from a sample of its own."""
    rng, counts = np.random.default_rng(0), Counter[str]()
    for _ in range(samples):
        before = sample(rng, DEVELOPMENT_CASES, 1, timed)[0] if developed else {}
        new, predictions, outcome = sample(rng, size, odds, timed)
        counts[judge(new, before, predictions, outcome, np.arange(size)).verdict] += 1
    return {verdict: counts[verdict] / samples for verdict in (HOLDS, DRIFTED, TOO_FEW)}


def report(samples: int = 300) -> None:
    print("| Outcome | Development figures | Cases | True odds | Holds | Has drifted | Too few |")
    print("|---|---|--:|---|--:|--:|--:|")
    for timed, developed in ((False, True), (False, False), (True, True), (True, False)):
        for size, odds in ((100, 1), (300, 1), (300, 3)):
            shares = verdicts(samples, size, odds, timed, developed).values()
            cells = ["Follow-up" if timed else "Yes or no", "Yes" if developed else "No", str(size)]
            cells += ["Tripled" if odds > 1 else "Unchanged", *(f"{share:.1%}" for share in shares)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    report()
