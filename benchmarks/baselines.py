"""The baselines that are our own, beside what scikit-learn offers for the same job."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, scale
from sklearn.svm import SVC

from benchmarks import clinical_tables
from benchmarks.printing import duration, print_table
from benchmarks.problems import measurements
from benchmarks.stopwatch import race
from roughdx.methods.binned_bayes import BinnedBayes
from roughdx.methods.boosting.classifier import BoostedTrees
from roughdx.methods.logistic import NarrowLogistic
from roughdx.methods.mixed_bayes import MixedBayes
from roughdx.methods.svm import CalibratedSvm

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def _risks(model: object, table: np.ndarray, y: np.ndarray, _: int) -> np.ndarray:
    return cross_val_predict(model, table, y, cv=FOLDS, method="predict_proba")[:, 1]


def report() -> None:
    X, y = load_breast_cancer(return_X_y=True)
    stock_svm = CalibratedClassifierCV(SVC(gamma="auto"), cv=FOLDS, ensemble=False)
    svms = {"roughdx": CalibratedSvm(random_state=0), "CalibratedClassifierCV(SVC)": stock_svm}
    binning = KBinsDiscretizer(10, encode="ordinal", quantile_method="averaged_inverted_cdf")
    bayes = {
        "roughdx": BinnedBayes(),
        "KBinsDiscretizer, CategoricalNB": make_pipeline(binning, CategoricalNB()),
    }
    findings = (np.quantile(X, 0.8, axis=0) < X) * 1.0
    naive = {"roughdx": MixedBayes(), "GaussianNB": GaussianNB()}
    trial = clinical_tables.load("indo_rct")
    ill = (trial.pop("outcome") == "yes").to_numpy(int)
    same = {"max_iter": 50, "learning_rate": 0.15, "max_depth": 3, "min_samples_leaf": 10}
    stock_trees = HistGradientBoostingClassifier(
        **same, max_bins=63, l2_regularization=1, early_stopping=False
    )
    trees = {"roughdx": BoostedTrees(), "HistGradientBoostingClassifier": stock_trees}
    lines = {
        "roughdx": NarrowLogistic(),
        "LogisticRegression": LogisticRegression(solver="newton-cholesky", tol=1e-10),
    }
    tasks = {
        "Boosting on WDBC": (trees, X, y),
        "Boosting on 30,000 made-up rows": (trees, *measurements(30_000, 30)),
        "Logistic regression on WDBC": (lines, scale(X), y),
        "SVM on WDBC": (svms, scale(X), y),
        "Binned Bayes on WDBC": (bayes, X, y),
        "Binned Bayes on WDBC as yes/no findings": (bayes, findings, y),
        "Naive Bayes on WDBC as yes/no findings": (naive, findings, y),
        "Naive Bayes on indo_rct": (naive, scale(pd.get_dummies(trial)), ill),
    }
    rows = []
    for task, (models, table, y) in tasks.items():
        with warnings.catch_warnings(action="ignore"):
            timed = race(
                {name: partial(_risks, one, table, y) for name, one in models.items()}, range(5)
            )
        for name, (seconds, (risk, *_)) in timed.items():
            rows.append([task, name, duration(seconds), f"{((risk - y) ** 2).mean():.4f}"])
    print_table("Our own baselines", ["Task", "", "Five folds", "Brier score"], rows)
