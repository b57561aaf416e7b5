"""How often our 95% intervals cover the truth, and how well our comparisons decide.

python -m benchmarks.interval_coverage [--seed N] [--sets N] [--scenarios NAME ...]
"""

import argparse
from itertools import combinations

import numpy as np
import polars as pl

from benchmarks.interval_scenarios import SCENARIOS, Scenario, study
from benchmarks.printing import print_table
from roughdx.evaluation.best import gap_to_best
from roughdx.evaluation.comparison import ALPHA, difference, interval
from roughdx.evaluation.estimates import merit
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.seeds import seed_for

SCORES = ("brier", "auc", "accuracy")
DECISIONS = [f"{what}, {score}" for what in ("false alarms", "power") for score in SCORES]


def outcomes(scenario: Scenario, seed: int) -> dict[str, float]:
    """Shares among the equal models of one table. A figure that is undefined counts for nothing."""
    models, found = study(scenario, seed), {}
    *equal, (weaker, _) = models
    for name, metric in METRICS.items():
        ends = np.array([(*interval(own[name], metric.lowest), true[name]) for own, true in equal])
        low, high, true = ends[~np.isnan(ends).any(axis=1)].T
        found[name] = ((low <= true) & (true <= high)).mean() if len(true) else np.nan
    for score in SCORES:
        merits = [merit(own, score) for own, _ in equal]
        pairs = [difference(*pair).p < ALPHA for pair in combinations(merits, 2)]
        found[f"false alarms, {score}"] = np.mean(pairs)
        found[f"power, {score}"] = np.mean(
            [difference(one, merit(weaker, score)).low > 0 for one in merits]
        )
    briers = {str(at): merit(estimated, "brier") for at, (estimated, _) in enumerate(models)}
    kept = [name for name in briers if gap_to_best(briers, name)[0] == 0]
    found["best is in the set"] = str(np.argmin([true["brier"] for _, true in models])) in kept
    found["weaker is left out"] = str(len(equal)) not in kept
    return {key: float(value) for key, value in found.items()}


def simulate(scenario: Scenario, sets: int, seed: int) -> dict[str, float]:
    tables = [outcomes(scenario, seed_for(seed, scenario.name, at)) for at in range(sets)]
    return pl.DataFrame(tables).fill_nan(None).mean().row(0, named=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--sets", type=int, default=200, help="tables in each scenario")
    parser.add_argument("--scenarios", nargs="+", default=[one.name for one in SCENARIOS])
    asked = parser.parse_args()
    chosen = (one for one in SCENARIOS if one.name in asked.scenarios)
    results = {one: simulate(one, asked.sets, asked.seed) for one in chosen}
    for title, columns in (
        ("Coverage", list(METRICS)),
        ("Decisions", [*DECISIONS, "best is in the set", "weaker is left out"]),
    ):
        shares = 100 * np.array(
            [[means[one] for one in columns] for means in results.values()], float
        )
        rows = [[one.name, one.patients] for one in results]
        lines = zip([*rows, ["Mean", ""]], [*shares, shares.mean(axis=0)], strict=True)
        header = ["scenario", "patients", *columns]
        print_table(title, header, [[*row, *(f"{one:.1f}" for one in own)] for row, own in lines])


if __name__ == "__main__":
    main()
