"""What stands in for a library's slower call gives that call's answer."""

import numpy as np
import polars as pl
import pytest

from roughdx.methods.binned_bayes import BinnedBayes
from roughdx.models.preparation import typical_values


def test_typical_values_are_medians_and_commonest_levels():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=(31, 20)), rng.choice([0, 2, 2, 2, 5], 31), np.full((31, 2), np.nan)]
    X[rng.random(X.shape) < 0.2] = np.nan
    assert typical_values(X, (20, 21)).tolist() == [*np.nanmedian(X[:, :20], axis=0), 2, 0, 0]


def test_plain_arrays_are_still_checked():
    X, y = np.arange(40.0).reshape(20, 2), np.arange(20) % 2
    model = BinnedBayes().fit(pl.DataFrame(X), y).fit(X, y)
    assert not hasattr(model, "feature_names_in_")
    for bad, cause in [
        (X * np.nan, "NaN"),
        (X + np.inf, "infinity"),
        (X[:, :1].copy(), "features"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict_proba(bad)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        model.fit(X, y[1:])
