"""One peer on one table's folds, in an environment of its own: `PEER TABLE.npz RESULT.npz`."""

import os
import sys
import tempfile
import warnings

import numpy as np
import pandas as pd


def ridge(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, PowerTransformer

    numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True), PowerTransformer()
    )
    prepare = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    model = LogisticRegressionCV(Cs=np.logspace(-3, 2, 11), scoring="neg_log_loss", max_iter=1000)
    return make_pipeline(prepare, model).fit(train, y).predict_proba(test)[:, 1]


def catboost(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    from catboost import CatBoostClassifier

    wide = {"border_count": 32, "rsm": 0.2} if train.shape[1] > 40 else {}
    text = list(train.select_dtypes(exclude="number"))
    model = CatBoostClassifier(verbose=0, thread_count=1, allow_writing_files=False, **wide)
    return model.fit(train, y, cat_features=text).predict_proba(test)[:, 1]


def ebm(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    from interpret.glassbox import ExplainableBoostingClassifier

    wide = {"interactions": 10} if train.shape[1] > 40 else {}
    return ExplainableBoostingClassifier(n_jobs=1, **wide).fit(train, y).predict_proba(test)[:, 1]


def autogluon(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    from autogluon.tabular import TabularPredictor

    with tempfile.TemporaryDirectory() as folder:
        predictor = TabularPredictor("outcome", eval_metric="log_loss", path=folder, verbosity=0)
        predictor.fit(train.assign(outcome=y), presets="medium_quality", num_cpus=1)
        return predictor.predict_proba(test)[1].to_numpy()


def main(peer: str, table: str, result: str) -> None:
    warnings.simplefilter("ignore")
    saved = np.load(table)
    frame = pd.DataFrame(saved["X"]).add_prefix("x")
    for column in frame.columns[saved["categorical"]]:
        frame[column] = frame[column].map("level {}".format).astype(object)
    y, risk, start = saved["y"], np.empty(len(frame)), os.times()
    for test in saved["fold"] == np.unique(saved["fold"])[:, None]:
        risk[test] = globals()[peer](frame[~test], y[~test], frame[test])
    np.savez(result, risk=risk, seconds=sum(os.times()[:4]) - sum(start[:4]))


if __name__ == "__main__":
    main(*sys.argv[1:])
