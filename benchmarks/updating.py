"""How often the closed test picks each update, when the new patients' true risks are known.

uv run python -m benchmarks.updating
"""

from collections import Counter

import numpy as np
from scipy.special import expit

from benchmarks.printing import print_table
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.outcome import outcome_of
from roughdx.models.formula import Formula, Term
from roughdx.models.training_rows import TrainingRows
from roughdx.models.updating.classifier import UpdatedClassifier
from roughdx.models.updating.closed_test import UPDATES

SLOPES, INTERCEPT = np.array([0.9, 0.6, -0.5, 0.3, 0.2, 0.0]), -1.5
PARENT = Formula(
    [Term(column, "value", None, [slope]) for column, slope in enumerate(SLOPES)],
    [0.0] * len(SLOPES),
    [INTERCEPT],
)
# The true log odds, from the attributes and the parent's log odds.
CHANGES = {
    "unchanged": lambda X, sums: sums,
    "tripled odds": lambda X, sums: sums + np.log(3),
    "effects halved": lambda X, sums: INTERCEPT + (sums - INTERCEPT) / 2,
    "a new effect": lambda X, sums: sums + X[:, -1],
}
DESIGNS = ("one row each", "three rows each", "censored")


def new_patients(change: str, design: str, seed: int, count: int = 300) -> tuple[Cases, np.ndarray]:
    """The cases, and their true risks. A patient's repeated rows are alike, the hardest case."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, len(SLOPES)))
    risks = expit(CHANGES[change](X, PARENT.sums(X)[:, 0]))
    time = rng.exponential(-1 / np.log1p(-risks))
    rows, y, follow_up = np.arange(count), time <= 1, None
    if design == "three rows each":
        rows = rows.repeat(3)
    if design == "censored":
        lost = rng.uniform(0, 3, count)
        follow_up = FollowUp(np.minimum(time, lost), (time <= lost) * 1, 1.0)
        y &= time <= lost
    names, numbers = list("abcdef"), np.arange(len(rows)) + 1
    cases = Cases(
        X[rows], y[rows] * 1, rows, numbers, names, [None] * 6, ["no", "yes"], follow_up=follow_up
    )
    return cases, risks[rows]


def simulated(change: str, design: str, samples: int) -> tuple[dict[str, float], float, float]:
    """The share of samples with each update, and the mean error of the risks before and after."""
    chosen, errors = Counter[str](), []
    for seed in range(samples):
        cases, risks = new_patients(change, design, seed)
        model = UpdatedClassifier(PARENT)
        rows = TrainingRows.of(cases.X, cases.y, cases.groups, outcome_of(cases)).seen_by(model)
        chosen[rows.fit(model, rows.X).update_["name"]] += 1
        both = expit(PARENT.sums(cases.X)[:, 0]), model.predict_proba(cases.X)[:, 1]
        errors.append(np.abs(np.array(both) - risks).mean(axis=1))
    before, after = np.mean(errors, axis=0)
    return {name: chosen[name] / samples for name in UPDATES}, before, after


if __name__ == "__main__":
    lines = []
    for change in CHANGES:
        for design in DESIGNS:
            shares, *errors = simulated(change, design, 500)
            lines.append([change, design, *(f"{x:.1%}" for x in (*shares.values(), *errors))])
    print_table("Updating", ["Population", "Rows", *UPDATES, "Error before", "Error after"], lines)
