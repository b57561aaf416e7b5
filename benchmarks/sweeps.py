"""How well the skill of a sweep's winner is corrected for its having been picked.

python -m benchmarks.sweeps [--seed N] [--sets N] [--scenarios NAME ...]

Each try is a linear discriminant on some columns of a table of normal classes. The truth is the
skill of the winner's fitted models on new patients, which is an integral in one dimension.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, roots_hermitenorm

from benchmarks.interval_scenarios import predictions
from benchmarks.printing import print_table
from roughdx.analyses.comparison.fold_scores import patient_blocks
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimate, estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.selection import select
from roughdx.methods.folds import stratified_group_folds

COLUMNS, USED, PREVALENCE, FOLDS, REPEATS = 40, 5, 0.35, 10, 5
PATIENTS, TRIES = (150, 500), (10, 50, 200)
NODES, WEIGHTS = roots_hermitenorm(24)
# The columns of a try, and its ridge penalty.
Setting = tuple[tuple[int, ...], float]


@dataclass(frozen=True)
class Scenario:
    """The classes are between `signal[0]` and `signal[1]` deviations apart in each column.

    A `random` search draws its columns anew, a `penalty` search changes only the ridge penalty, and
    a `climbing` search swaps one column of its best try so far. A patient has 1 to `visits` rows,
    with a correlation of 0.8.
    """

    name: str
    search: str = "random"
    signal: tuple[float, float] = (0.4, 0.4)
    visits: int = 1


SCENARIOS = (
    Scenario("Equally good settings"),
    Scenario("Some settings are better", signal=(0, 0.7)),
    Scenario("Repeated patients", visits=4),
    Scenario("Near-identical settings", "penalty"),
    Scenario("Building on the winner, equally good", "climbing"),
    Scenario("Building on the winner, some better", "climbing", (0, 0.7)),
)


class SimulatedStudy:
    """One table and its folds, with each training fold's means and covariance."""

    def __init__(self, scenario: Scenario, patients: int, rng: np.random.Generator):
        self.shift = rng.permutation(np.linspace(*scenario.signal, COLUMNS))
        groups = np.repeat(np.arange(patients), rng.integers(1, scenario.visits + 1, patients))
        y = (rng.random(patients) < PREVALENCE).astype(int)[groups]
        X = np.sqrt(0.8) * rng.standard_normal((patients, COLUMNS))[groups]
        X += np.sqrt(0.2) * rng.standard_normal(X.shape) + np.outer(y, self.shift)
        self.cases = Cases(X, y, groups, np.arange(len(y)) + 1, [], [], [])
        self.blocks = patient_blocks(self.cases)
        seeds = rng.integers(2**31, size=REPEATS).tolist()
        drawn = [stratified_group_folds(y, groups, FOLDS, seed) for seed in seeds]
        train = np.array([folds != fold for folds in drawn for fold in range(FOLDS)])
        self.fit, self.row = np.nonzero(~train)
        members = (train[:, None] & (y == np.arange(2)[:, None])).astype(float)
        sizes = members.sum(axis=2, keepdims=True)
        self.means, self.log_odds = members @ X / sizes, np.log(sizes[:, 1, 0] / sizes[:, 0, 0])
        scatter = X.T @ X - np.array([X[~rows].T @ X[~rows] for rows in train])
        scatter -= (sizes * self.means).mT @ self.means
        self.covariance = scatter / sizes.sum(axis=1, keepdims=True)

    def model(self, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
        """Each fold's coefficients and intercept. With no columns it is the model with no skill."""
        columns, penalty = list(setting[0]), setting[1]
        means = self.means[:, :, columns]
        covariance = self.covariance[:, columns][:, :, columns] + penalty * np.eye(len(columns))
        slopes = np.linalg.solve(covariance, (means[:, 1] - means[:, 0])[..., None])[..., 0]
        return slopes, self.log_odds - (slopes * means.mean(axis=1)).sum(axis=1)

    def risks(self, setting: Setting) -> np.ndarray:
        slopes, intercepts = self.model(setting)
        logits = slopes @ self.cases.X[:, list(setting[0])].T
        return expit(logits[self.fit, self.row] + intercepts[self.fit])

    def merit(self, setting: Setting) -> Estimate:
        """The score as a run publishes it, with its influence summed over blocks of patients."""
        risks = self.risks(setting)
        about = {"repeat": self.fit // FOLDS + 1, "fold": self.fit % FOLDS + 1, "row": self.row + 1}
        held_out = predictions(self.cases.y[self.row], np.stack([1 - risks, risks], 1), **about)
        brier = estimates(held_out, self.cases, {"brier": METRICS["brier"]})["brier"]
        influence = np.bincount(self.blocks, brier.influence)
        freedom = min(brier.degrees_of_freedom, len(influence) - 1)
        return -replace(brier, influence=influence, degrees_of_freedom=freedom)

    def fold_merits(self, setting: Setting, like: Estimate) -> Estimate:
        """A quicker `merit` for the tries that lose, of which only `value` and `folds` are read."""
        errors = (self.risks(setting) - self.cases.y[self.row]) ** 2
        folds = np.bincount(self.fit, errors) / np.bincount(self.fit)
        return replace(like, value=-errors.mean(), folds=-folds)

    def true_brier(self, setting: Setting) -> float:
        slopes, intercepts = self.model(setting)
        healthy = intercepts[:, None] + np.outer(np.linalg.norm(slopes, axis=1), NODES)
        ill = healthy + (slopes @ self.shift[list(setting[0])])[:, None]
        errors = (1 - PREVALENCE) * expit(healthy) ** 2 + PREVALENCE * expit(-ill) ** 2
        return float(np.average(errors.mean(axis=0), weights=WEIGHTS))


def next_setting(search: str, best: Setting | None, rng: np.random.Generator) -> Setting:
    if search == "penalty":
        return tuple(range(USED)), float(10 ** rng.uniform(-3, 0))
    columns = rng.permutation(COLUMNS).tolist()
    if search == "climbing" and best:
        kept = rng.permutation(best[0]).tolist()[1:]
        columns = kept + [column for column in columns if column not in best[0]]
    return tuple(sorted(columns[:USED])), 0.0


def sweep(scenario: Scenario, patients: int, seed: int) -> Iterator[list[float]]:
    """At each number in `TRIES`: the naive and corrected errors, cover, width and a false alarm."""
    rng = np.random.default_rng(seed)
    study = SimulatedStudy(scenario, patients, rng)
    no_skill, true_no_skill = study.merit(((), 0)), study.true_brier(((), 0))
    start = best = next_setting(scenario.search, None, rng)
    merits = {str(start): study.merit(start)}
    for count in TRIES:
        while len(merits) < count:
            setting = next_setting(scenario.search, best, rng)
            if str(setting) not in merits:
                merits[str(setting)] = study.fold_merits(setting, no_skill)
                best = max(best, setting, key=lambda tried: merits[str(tried)].value)
            elif scenario.search == "climbing" and rng.random() < 0.02:
                # Two swaps, so that a search which has tried every neighbour goes on.
                setting = next_setting("climbing", setting, rng)
                merits.setdefault(str(setting), study.fold_merits(setting, no_skill))
                best = max(best, setting, key=lambda tried: merits[str(tried)].value)
        picked = select(merits | {str(best): study.merit(best)}, no_skill, 0, str(start))
        truth, at_start = (1 - study.true_brier(tried) / true_no_skill for tried in (best, start))
        is_alarm = picked.gain is not None and picked.gain.is_shown
        # Where the columns are equally good, no setting is better but by the luck of this table.
        is_null = scenario.signal[0] == scenario.signal[1] and scenario.search != "penalty"
        yield [
            picked.skill - truth,
            picked.corrected - truth,
            picked.low <= truth <= picked.high,
            picked.high - picked.low,
            is_alarm and (is_null or truth <= at_start),
        ]


def simulate(scenario: Scenario, patients: int, sets: int, seed: int) -> np.ndarray:
    """The means of `sweep` over `sets` tables, in points or percent."""
    seeds = (seed_for(seed, scenario.name, patients, index) for index in range(sets))
    return 100 * np.mean([list(sweep(scenario, patients, drawn)) for drawn in seeds], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sets", type=int, default=100, help="tables for each scenario and size")
    parser.add_argument("--scenarios", nargs="+", default=[known.name for known in SCENARIOS])
    options = parser.parse_args()
    header = ["Sweep", "Optimism", "After correction", "Coverage, %", "Width", "False alarms, %"]
    for patients in PATIENTS:
        rows = []
        for scenario in (known for known in SCENARIOS if known.name in options.scenarios):
            means = simulate(scenario, patients, options.sets, options.seed)
            cells = [
                " / ".join(f"{mean:z.{digits}f}" for mean in column)
                for column, digits in zip(means.T, (1, 1, 0, 0, 0), strict=True)
            ]
            rows.append([scenario.name, *cells])
        print_table(f"{patients} patients, {' / '.join(map(str, TRIES))} tries", header, rows)


if __name__ == "__main__":
    main()
