import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def wisconsin():
    """The 699 records, read without the product: X with NaN for missing, and 1 for malignant."""
    table = np.genfromtxt(ROOT / "data/samples/breast-cancer-wisconsin.data", delimiter=",")
    return table[:, 1:10], (table[:, 10] == 4).astype(int)


@pytest.fixture(scope="session")
def outside_data():
    """The folder of real data that may not be committed."""
    if "ROUGHDX_TEST_DATA" not in os.environ:
        pytest.skip("ROUGHDX_TEST_DATA does not name the folder of real test data")
    return Path(os.environ["ROUGHDX_TEST_DATA"])
