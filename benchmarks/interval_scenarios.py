"""Simulated tables, each model's cross-validated estimates on them, and the truth.

The truth is how the models fitted in the folds do on fresh patients: each predicts an equal share
of a large sample. AUC is the mean over the models; the other metrics come from their pooled calls.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimate, estimates, measure
from roughdx.evaluation.metrics.auc import auc
from roughdx.evaluation.metrics.metric import PredictionArrays, scored_classes
from roughdx.evaluation.predictions import Predictions, round_probabilities
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import stratified_group_folds
from roughdx.models.model import Model
from roughdx.models.sections import Tuning
from roughdx.models.training import Training

COLUMNS = 4
FRESH_PATIENTS, FRESH_PER_PATIENT = 20_000, 40

# Fits once for each line of the mask `train`, and scores the matching sheet of `asked`.
Learner = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int], np.ndarray]


def lda(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, asked: np.ndarray, seed: int
) -> np.ndarray:
    members = (train[:, None] & (y == np.unique(y)[:, None])).astype(float)
    sizes = members.sum(axis=2, keepdims=True)
    means = members @ X / sizes
    scatter = (train[:, None] * X.T) @ X - (sizes * means).mT @ means
    weights = np.linalg.solve(scatter / sizes.sum(axis=1, keepdims=True), means.mT).mT
    logits = weights @ asked.mT + np.log(sizes) - (weights * means).sum(axis=2, keepdims=True) / 2
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return (odds / odds.sum(axis=1, keepdims=True)).mT


def nearest(
    X: np.ndarray, y: np.ndarray, train: np.ndarray, asked: np.ndarray, seed: int
) -> np.ndarray:
    calls = [
        y[used][((X[used] ** 2).sum(axis=1) / 2 - rows @ X[used].T).argmin(axis=1)]
        for used, rows in zip(train, asked, strict=True)
    ]
    return np.eye(y.max() + 1)[np.array(calls)]


def real(**settings: object) -> Learner:
    """A model of params.yaml."""
    model = Model.of("models.m", settings, {})

    def learner(
        X: np.ndarray, y: np.ndarray, train: np.ndarray, asked: np.ndarray, seed: int
    ) -> np.ndarray:
        rows, training = np.arange(len(y)), Training(seed, model, Tuning(folds=3))
        cases = Cases(X, y, rows, rows, list("abcd"), [None] * COLUMNS, [])
        fits = (
            training.build(cases, str(at)).fit(X[used], y[used], rows[used])
            for at, used in enumerate(train)
        )
        return np.array([fit.predict_proba(own) for fit, own in zip(fits, asked, strict=True)])

    return learner


@dataclass(frozen=True)
class Scenario:
    """Normal classes of unit variance, whose centres are `distance` apart.

    A patient has 1 to `visits` rows, with a correlation of 0.8. An `atypical` patient looks like
    the next class in every column, so no model gets them right.

    Each model has columns of its own, with its share of `signals`. Those with a share of 1 are
    equal. Their noise has a correlation of `alike`, so at 1 equal models differ by seed alone.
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
    signals: tuple[float, ...] = (1, 1, 1, 0.7)
    alike: float = 0


RARE = (0.93, 0.07)
SLOW: dict[str, Any] = {"folds": 5, "repeats": 2, "signals": (1, 1, 0.7)}
NETWORK, FOREST = real(kind="bp"), real(kind="random_forest", trees=30)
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
    Scenario("Hard, 1 × 3 folds", 300, 0.9, folds=3, repeats=1),
    Scenario("Similar models", 300, 0.9, alike=0.95),
    Scenario("Ten models", 150, 1.5, signals=(*[1] * 9, 0.7)),
    Scenario("Network", 150, 1.5, learner=NETWORK, **SLOW),
    Scenario("Forest", 150, 1.5, learner=FOREST, **SLOW),
    Scenario("Auto", 150, 1.5, learner=real(kind="auto"), **SLOW),
    Scenario("Network, seed alone", 150, 1.5, learner=NETWORK, alike=1, **SLOW),
    Scenario("Forest, seed alone", 150, 1.5, learner=FOREST, alike=1, **SLOW),
)


def draw_rows(
    scenario: Scenario, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray]:
    """The columns of each model, for patients of classes `y`."""
    looks = (y + (rng.random(len(y)) < scenario.atypical)) % len(scenario.shares)
    centres = np.eye(COLUMNS)[looks[groups]] * scenario.distance / np.sqrt(2)
    models = len(scenario.signals)
    noise = np.sqrt(1 - scenario.alike) * rng.standard_normal((models, len(groups), COLUMNS))
    noise += np.sqrt(scenario.alike) * rng.standard_normal((len(groups), COLUMNS))
    if len(groups) > len(y):
        shared = rng.standard_normal((models, len(y), COLUMNS))[:, groups]
        noise = np.sqrt(0.8) * shared + np.sqrt(0.2) * noise
    return [signal * centres + own for signal, own in zip(scenario.signals, noise, strict=True)]


def draw_classes(scenario: Scenario, patients: int, rng: np.random.Generator) -> np.ndarray:
    """Like roughdx, refuse a table that cannot give every fold every class."""
    while True:
        y = rng.choice(len(scenario.shares), patients, p=scenario.shares)
        if np.bincount(y, minlength=len(scenario.shares)).min() >= scenario.folds:
            return y


def predictions(y: np.ndarray, scores: np.ndarray, **about: np.ndarray) -> Predictions:
    columns = {
        f"score_{label}": column for label, column in enumerate(round_probabilities(scores).T)
    }
    calls = {"truth": y, "predicted": scores.argmax(axis=1)}
    return Predictions(pl.DataFrame(about | calls | columns))


def true_values(y: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """`y` and `scores` have a sheet of fresh patients for each fold's model."""
    areas = [
        auc(labels == label, own[:, label])
        for labels, own in zip(y, scores, strict=True)
        for label in scored_classes(scores.shape[2])
    ]
    pooled = PredictionArrays(y.ravel(), scores.argmax(axis=2).ravel(), scores.reshape(y.size, -1))
    return measure(pooled) | {"auc": float(np.mean(areas))}


def study(scenario: Scenario, seed: int) -> list[tuple[dict[str, Estimate], dict[str, float]]]:
    """Draw one table. Return each model's estimates, and the truth about it."""
    rng = np.random.default_rng(seed)
    classes = draw_classes(scenario, scenario.patients, rng)
    groups = np.repeat(np.arange(len(classes)), rng.integers(1, scenario.visits + 1, len(classes)))
    y, tables = classes[groups], draw_rows(scenario, classes, groups, rng)
    dealt = [
        stratified_group_folds(y, groups, scenario.folds, seed_for(seed, n))
        for n in range(scenario.repeats)
    ]
    train = np.array([folds != fold for folds in dealt for fold in range(scenario.folds)])
    fit, row = np.nonzero(~train)
    about = {"repeat": fit // scenario.folds + 1, "fold": fit % scenario.folds + 1, "row": row + 1}
    # Visits do not depend on a patient's values, so one row of each fresh patient will do.
    each = max(FRESH_PATIENTS, FRESH_PER_PATIENT * len(classes)) // len(train)
    fresh = draw_classes(scenario, each * len(train), rng)
    later, found = draw_rows(scenario, fresh, np.arange(len(fresh)), rng), []
    for model, (X, new) in enumerate(zip(tables, later, strict=True)):
        own = np.broadcast_to(X, (len(train), *X.shape))
        asked = np.concatenate([own, new.reshape(len(train), -1, COLUMNS)], axis=1)
        scores = scenario.learner(X, y, train, asked, seed_for(seed, "model", model))
        cases = Cases(X, y, groups, np.arange(len(y)) + 1, features=[], levels=[], classes=[])
        estimated = estimates(predictions(y[row], scores[fit, row], **about), cases)
        found.append((estimated, true_values(fresh.reshape(len(train), -1), scores[:, len(y) :])))
    return found
