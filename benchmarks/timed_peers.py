"""One survival peer on one table's folds, in its own environment: `PEER TABLE.npz RESULT.npz`."""

import sys
import time
import warnings

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder


def survival_forest(
    train: np.ndarray, years: np.ndarray, status: np.ndarray, test: np.ndarray, horizon: float
) -> np.ndarray:
    """It has no competing events, so each cause gets a forest and their hazards are combined."""
    from sksurv.ensemble import RandomSurvivalForest
    from sksurv.util import Surv

    impute, hazards = SimpleImputer(strategy="median", add_indicator=True).fit(train), []
    for cause in range(1, status.max() + 1):
        forest = RandomSurvivalForest(min_samples_leaf=15, random_state=0)
        target = Surv.from_arrays((status == cause) & (years <= horizon), years.clip(max=horizon))
        forest.fit(impute.transform(train), target)
        survival = forest.predict_survival_function(impute.transform(test), return_array=True)
        before = np.c_[np.ones(len(test)), survival[:, :-1]]
        hazards.append(1 - survival / before.clip(1e-12))
    free = np.cumprod((1 - sum(hazards)).clip(0), axis=1)
    return (np.c_[np.ones(len(test)), free[:, :-1]] * hazards[0]).sum(axis=1)


def survival_boost(
    train: np.ndarray, years: np.ndarray, status: np.ndarray, test: np.ndarray, horizon: float
) -> np.ndarray:
    from hazardous import SurvivalBoost

    model = SurvivalBoost(show_progressbar=False, random_state=0)
    model.fit(train, {"event": status, "duration": years})
    return model.predict_cumulative_incidence(test, times=np.array([horizon]))[:, 1, 0]


def main(peer: str, table: str, result: str) -> None:
    warnings.simplefilter("ignore")
    import hazardous  # noqa: F401 (Imports are not timed.)
    import sksurv.ensemble  # noqa: F401

    saved = np.load(table)
    levels = OneHotEncoder(sparse_output=False), saved["categorical"]
    X = make_column_transformer(levels, remainder="passthrough").fit_transform(saved["X"])
    years, status, risk = saved["time"], saved["status"], np.empty(len(X))
    start = time.process_time()
    for test in saved["fold"] == np.unique(saved["fold"])[:, None]:
        training = X[~test], years[~test], status[~test]
        risk[test] = globals()[peer](*training, X[test], float(saved["horizon"]))
    np.savez(result, risk=risk, seconds=time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
