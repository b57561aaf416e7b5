"""The peer of a whole study: scikit-learn scoring six models on 5 × 10 folds, and nothing more.

python benchmarks/plain_script.py cases.csv outcome
"""

import sys
import warnings

import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

MODELS = {
    "network": GridSearchCV(
        MLPClassifier(10, solver="lbfgs", max_iter=100, random_state=0),
        {"alpha": [1, 10, 100]},
        scoring="neg_brier_score",
        cv=3,
    ),
    "svm": CalibratedClassifierCV(SVC(), ensemble=False),
    "logistic": LogisticRegressionCV(scoring="neg_log_loss"),
    "naive_bayes": GaussianNB(),
    "forest": RandomForestClassifier(random_state=0),
    "boosting": HistGradientBoostingClassifier(random_state=0),
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table = pd.read_csv(sys.argv[1])
    y, X = table.pop(sys.argv[2]).astype("category").cat.codes, pd.get_dummies(table, dtype=float)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)
    for name, model in MODELS.items():
        pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
        scores = cross_validate(
            pipeline, X, y, cv=folds, scoring=["neg_brier_score", "roc_auc"], n_jobs=-1
        )
        brier, auc = -scores["test_neg_brier_score"].mean(), scores["test_roc_auc"].mean()
        print(f"{name}: Brier score {brier:.4f}, AUC {auc:.3f}")
