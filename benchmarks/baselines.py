"""The two baselines that are our own, beside what scikit-learn offers for the same job."""

import warnings
from functools import partial

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, scale
from sklearn.svm import SVC

from benchmarks.printing import duration, print_table
from benchmarks.stopwatch import race
from roughdx.methods.binned_bayes import BinnedBayes
from roughdx.methods.svm import CalibratedSvm

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def report() -> None:
    X, y = load_breast_cancer(return_X_y=True)
    stock_svm = CalibratedClassifierCV(SVC(gamma="auto"), cv=FOLDS, ensemble=False)
    svms = {"roughdx": CalibratedSvm(random_state=0), "CalibratedClassifierCV(SVC)": stock_svm}
    binning = KBinsDiscretizer(10, encode="ordinal", quantile_method="averaged_inverted_cdf")
    bayes = {
        "roughdx": BinnedBayes(),
        "KBinsDiscretizer, CategoricalNB": make_pipeline(binning, CategoricalNB()),
    }
    tasks = {
        "SVM on WDBC": (svms, scale(X)),
        "Binned Bayes on WDBC": (bayes, X),
        "Binned Bayes on WDBC as yes/no findings": (bayes, (np.quantile(X, 0.8, axis=0) < X) * 1.0),
    }
    rows = []
    for task, (models, table) in tasks.items():

        def risks(model: object, _: int, table: np.ndarray = table) -> np.ndarray:
            return cross_val_predict(model, table, y, cv=FOLDS, method="predict_proba")[:, 1]

        with warnings.catch_warnings(action="ignore"):
            timed = race({name: partial(risks, one) for name, one in models.items()}, range(5))
        for name, (seconds, (risk, *_)) in timed.items():
            rows.append([task, name, duration(seconds), f"{((risk - y) ** 2).mean():.4f}"])
    print_table("Our own baselines", ["Task", "", "Five folds", "Brier score"], rows)
