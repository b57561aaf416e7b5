"""FasterRisk on one table's folds, in an environment of its own: `_ TABLE.npz RESULT.npz`.

It has five conditions and its own defaults. It chooses among twenty quantiles of each column, each
level of a category, and indicators of missing cells.
"""

import sys
import time

import numpy as np
from fasterrisk.fasterrisk import RiskScoreClassifier, RiskScoreOptimizer


def conditions(X: np.ndarray, train: np.ndarray, categorical: list[int]) -> np.ndarray:
    parts = [np.isnan(X)]
    for column, values in enumerate(X.T):
        known = values[train & ~np.isnan(values)]
        if column in categorical:
            parts.append(values[:, None] == np.unique(known))
        elif len(known):
            cuts = np.quantile(known, np.arange(1, 21) / 21, method="lower")
            parts.append(values[:, None] <= np.unique(cuts))
    met = np.hstack(parts).astype(float)
    return met[:, met[train].std(axis=0) > 0]


def main(table: str, result: str) -> None:
    saved, start = np.load(table), time.process_time()
    y, risk = 2.0 * saved["y"] - 1, np.empty(len(saved["y"]))
    for test in saved["fold"] == np.unique(saved["fold"])[:, None]:
        met = conditions(saved["X"], ~test, saved["categorical"].tolist())
        search = RiskScoreOptimizer(met[~test], y[~test], k=5)
        search.optimize()
        risk[test] = RiskScoreClassifier(*search.get_models(0)).predict_prob(met[test])
    np.savez(result, risk=risk, seconds=time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[2:])
