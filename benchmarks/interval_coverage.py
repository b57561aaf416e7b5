"""How often our 95% intervals cover the truth, and how often equal models are called different.

    python benchmarks/interval_coverage.py [--seed N] [--sets N]

The truth is how the models fitted in the folds do on fresh patients: each predicts an equal share
of a large sample. AUC is the mean over the models; the other metrics come from their pooled calls.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import ALPHA, difference, holm, interval
from roughdx.evaluation.estimates import Estimate, estimates, measure
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.auc import auc
from roughdx.evaluation.metrics.metric import scored_classes
from roughdx.evaluation.predictions import Predictions, steady
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import deal

COLUMNS = 4
# Each model has its own columns, with this share of the signal. The first three are equal.
SIGNALS = (1, 1, 1, 0.7)
FRESH_PATIENTS, FRESH_PER_PATIENT = 20_000, 40

# Fits once for each line of the mask `train`, and scores the matching sheet of `asked`.
Learner = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def lda(X: np.ndarray, y: np.ndarray, train: np.ndarray, asked: np.ndarray) -> np.ndarray:
    members = (train[:, None] & (y == np.unique(y)[:, None])).astype(float)
    sizes = members.sum(axis=2, keepdims=True)
    means = members @ X / sizes
    scatter = (train[:, None] * X.T) @ X - (sizes * means).mT @ means
    weights = np.linalg.solve(scatter / sizes.sum(axis=1, keepdims=True), means.mT).mT
    logits = weights @ asked.mT + np.log(sizes) - (weights * means).sum(axis=2, keepdims=True) / 2
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return (odds / odds.sum(axis=1, keepdims=True)).mT


def nearest(X: np.ndarray, y: np.ndarray, train: np.ndarray, asked: np.ndarray) -> np.ndarray:
    calls = [
        y[used][((X[used] ** 2).sum(axis=1) / 2 - rows @ X[used].T).argmin(axis=1)]
        for used, rows in zip(train, asked, strict=True)
    ]
    return np.eye(y.max() + 1)[np.array(calls)]


@dataclass(frozen=True)
class Scenario:
    """Normal classes of unit variance, whose centres are `distance` apart.

    A patient has 1 to `visits` rows, with a correlation of 0.8. An `atypical` patient looks like
    the next class in every column, so no model gets them right.
    """

    name: str
    patients: int
    distance: float
    shares: tuple[float, ...] = (0.65, 0.35)
    learner: Learner = lda
    visits: int = 1
    atypical: float = 0
    folds: int = 10
    repeats: int = 5


RARE = (0.93, 0.07)
SCENARIOS = (
    Scenario("Easy", 300, 3.8),
    Scenario("Hard", 300, 0.9),
    Scenario("No signal", 100, 0, (0.5, 0.5)),
    Scenario("Small, easy", 60, 3.8),
    Scenario("Small, hard", 60, 1.2),
    Scenario("Rare class, easy", 200, 3.2, RARE),
    Scenario("Rare class, hard", 200, 1.2, RARE),
    Scenario("Rare class, 5% atypical", 200, 4.5, RARE, atypical=0.05),
    Scenario("1 to 9 rows each, easy", 60, 3.8, visits=9),
    Scenario("1 to 9 rows each, hard", 60, 1.2, visits=9),
    Scenario("Nearest neighbour, easy", 100, 4.2, learner=nearest),
    Scenario("Nearest neighbour, hard", 100, 1.6, learner=nearest),
    Scenario("Three classes", 150, 2.5, (0.55, 0.3, 0.15)),
    Scenario("Large, 1 × 5 folds", 3000, 2, folds=5, repeats=1),
)


def draw_rows(
    scenario: Scenario, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator, models: int
) -> list[np.ndarray]:
    """The columns of each model, for patients of classes `y`."""
    looks = (y + (rng.random(len(y)) < scenario.atypical)) % len(scenario.shares)
    centres = np.eye(COLUMNS)[looks[groups]] * scenario.distance / np.sqrt(2)
    noise = rng.standard_normal((models, len(groups), COLUMNS))
    if len(groups) > len(y):
        shared = rng.standard_normal((models, len(y), COLUMNS))[:, groups]
        noise = np.sqrt(0.8) * shared + np.sqrt(0.2) * noise
    return [signal * centres + own for signal, own in zip(SIGNALS, noise, strict=False)]


def draw_classes(scenario: Scenario, patients: int, rng: np.random.Generator) -> np.ndarray:
    """Like roughdx, refuse a table that cannot give every fold every class."""
    while True:
        y = rng.choice(len(scenario.shares), patients, p=scenario.shares)
        if np.bincount(y, minlength=len(scenario.shares)).min() >= scenario.folds:
            return y


def predictions(y: np.ndarray, scores: np.ndarray, **about: np.ndarray) -> Predictions:
    columns = {f"score_{label}": column for label, column in enumerate(steady(scores).T)}
    calls = {"truth": y, "predicted": scores.argmax(axis=1)}
    return Predictions(pl.DataFrame(about | calls | columns))


def true_values(
    scenario: Scenario, X: np.ndarray, y: np.ndarray, train: np.ndarray, rng: np.random.Generator
) -> dict[str, float]:
    """Visits do not depend on a patient's values, so one row of each fresh patient will do."""
    count = max(FRESH_PATIENTS, FRESH_PER_PATIENT * scenario.patients)
    fresh = draw_classes(scenario, count, rng)
    (rows,) = draw_rows(scenario, fresh, np.arange(count), rng, 1)
    scores = scenario.learner(X, y, train, rows.reshape(len(train), -1, COLUMNS))
    areas = [
        auc(labels == label, own[:, label])
        for labels, own in zip(fresh.reshape(len(train), -1), scores, strict=True)
        for label in scored_classes(len(scenario.shares))
    ]
    return measure(predictions(fresh, scores.reshape(count, -1)).tested) | {
        "auc": float(np.mean(areas))
    }


def study(scenario: Scenario, seed: int) -> tuple[list[dict[str, Estimate]], dict[str, float]]:
    """Draw one table. Return each model's estimates, and the truth about the first model."""
    rng = np.random.default_rng(seed)
    classes = draw_classes(scenario, scenario.patients, rng)
    groups = np.repeat(np.arange(len(classes)), rng.integers(1, scenario.visits + 1, len(classes)))
    y, tables = classes[groups], draw_rows(scenario, classes, groups, rng, len(SIGNALS))
    dealt = [deal(y, groups, scenario.folds, seed_for(seed, n)) for n in range(scenario.repeats)]
    train = np.array([folds != fold for folds in dealt for fold in range(scenario.folds)])
    fit, row = np.nonzero(~train)
    about = {"repeat": fit // scenario.folds + 1, "fold": fit % scenario.folds + 1, "row": row + 1}
    estimated = []
    for X in tables:
        scores = scenario.learner(X, y, train, np.broadcast_to(X, (len(train), *X.shape)))
        cases = Cases(X, y, groups, np.arange(len(y)) + 1, features=[], levels=[], classes=[])
        estimated.append(estimates(predictions(y[row], scores[fit, row], **about), cases))
    return estimated, true_values(scenario, tables[0], y, train, rng)


def outcomes(estimated: list[dict[str, Estimate]], truth: dict[str, float]) -> dict[str, float]:
    ends = {name: interval(one, -1 if name == "mcc" else 0) for name, one in estimated[0].items()}
    *equal, weaker = (model["accuracy"] for model in estimated)
    p_values = [difference(first, second).p for first, second in combinations(equal, 2)]
    gaps = [difference(model, weaker) for model in equal]
    return {name: float(low <= truth[name] <= high) for name, (low, high) in ends.items()} | {
        "true accuracy": truth["accuracy"],
        "accuracy width": ends["accuracy"][1] - ends["accuracy"][0],
        "auc width": ends["auc"][1] - ends["auc"][0],
        "false alarms, 2 models": float(np.mean([p < ALPHA for p in p_values])),
        "false alarms, 3 models": float(min(holm(p_values)) < ALPHA),
        "real gap": float(np.mean([gap.value for gap in gaps])),
        "power": float(np.mean([gap.p < ALPHA and gap.value > 0 for gap in gaps])),
    }


def simulate(scenario: Scenario, sets: int, seed: int) -> dict[str, float]:
    seeds = (seed_for(seed, scenario.name, number) for number in range(sets))
    return (
        pl.DataFrame([outcomes(*study(scenario, one)) for one in seeds]).mean().row(0, named=True)
    )


def print_table(results: dict[Scenario, dict[str, float]], columns: list[str]) -> None:
    print("| scenario | patients |", " | ".join(columns), "|")
    print("|---|" + "--:|" * (len(columns) + 1))
    for scenario, means in results.items():
        cells = " | ".join(f"{100 * means[column]:z.1f}" for column in columns)
        print(f"| {scenario.name} | {scenario.patients} | {cells} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--sets", type=int, default=500, help="data sets in each scenario")
    asked = parser.parse_args()
    results = {scenario: simulate(scenario, asked.sets, asked.seed) for scenario in SCENARIOS}
    print_table(results, [*METRICS, "accuracy width", "auc width"])
    alarms = ["false alarms, 2 models", "false alarms, 3 models"]
    print_table(results, ["true accuracy", *alarms, "real gap", "power"])
    error = 100 * np.sqrt(ALPHA * (1 - ALPHA) / asked.sets)
    print(f"All in percent. A rate of 5 or 95 has a standard error of at most {error:.1f}.")


if __name__ == "__main__":
    main()
