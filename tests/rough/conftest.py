import numpy as np
import pytest


@pytest.fixture(scope="session")
def complete(wisconsin):
    """The 683 records without a missing cell."""
    X, y = wisconsin
    keep = ~np.isnan(X).any(axis=1)
    return X[keep], y[keep]


@pytest.fixture(scope="session")
def imputed(wisconsin):
    """All 699 records, with the median for missing cells."""
    X, y = wisconsin
    return np.where(np.isnan(X), np.nanmedian(X, axis=0), X), y
