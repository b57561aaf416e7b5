"""How often the interval of a noise column's importance covers zero.

uv run python -m benchmarks.noise_importance
"""

import numpy as np

from benchmarks.printing import print_table
from roughdx.analyses.explain.importance import importances
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import Difference
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.permutation_importance import Columns, PermutationImportance
from roughdx.evaluation.splits import cross_validation, each_split
from roughdx.models.model import Model
from roughdx.models.training import Training
from roughdx.models.trial import trial


def importance_of(
    training: Training, cases: Cases, folds: int, repeats: int, primary: str
) -> dict[Columns, Difference]:
    permutations = PermutationImportance.of(cases, training.seed, training.model.ranges(cases))
    splits = each_split(cross_validation(cases, folds, repeats, training.seed), cases)
    losses = [
        trial(training.build(cases, one.name), cases, one, permutations, outcome_of(cases)).losses
        for one in splits
    ]
    found = importances(permutations.gathered(losses, repeats), primary)
    return {permutations.sets[at]: lost for at, lost in found.items()}


def noise_covered(kind: str, rows: int, seed: int, folds: int = 10, repeats: int = 5) -> float:
    """Two columns matter and ten do not. A fifth are ill, and a quarter of the rows repeat."""
    rng = np.random.default_rng(seed)
    patient = np.r_[np.arange(rows - rows // 4), np.arange(rows // 4)]
    true = rng.normal(size=(rows, 12))
    ill = true[:, 0] + true[:, 1] + rng.logistic(size=rows) > 1.8
    X = true[patient] + 0.3 * rng.normal(size=(rows, 12))
    names = list(map(str, range(12)))
    cases = Cases(X, ill[patient] * 1, patient, np.arange(rows) + 1, names, [None] * 12, names[:2])
    training = Training(seed, Model.of("models.m", {"kind": kind}, {}))
    found = importance_of(training, cases, folds, repeats, "brier")
    return np.mean([found[(at,)].low <= 0 <= found[(at,)].high for at in range(2, 12)])


if __name__ == "__main__":
    lines = [
        [
            kind,
            rows,
            repeats,
            f"{np.mean([noise_covered(kind, rows, n, 10, repeats) for n in range(100, 140)]):.1%}",
        ]
        for kind, rows, repeats in (
            ("logistic", 200, 5),
            ("logistic", 2000, 1),
            ("svm", 200, 5),
            ("boosting", 200, 1),
        )
    ]
    print_table("400 noise columns each", ["Kind", "Rows", "Repeats", "Covered"], lines)
