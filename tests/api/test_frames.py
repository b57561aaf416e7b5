import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from roughdx import RoughdxError
from roughdx.api.frames import as_polars


def test_importing_roughdx_loads_no_library():
    code = "import sys, roughdx; roughdx.RoughdxError; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "polars", "pydantic", "sklearn", "altair"} & set(loaded)


def test_every_pandas_type_keeps_its_values_and_gaps():
    frame = pd.DataFrame(
        {
            "float": [0.5, np.nan],
            "id": [7, np.nan],
            "nullable": pd.array([1, pd.NA], dtype="Int64"),
            "flag": pd.array([True, pd.NA], dtype="boolean"),
            "category": pd.Categorical(["a", None]),
            "mixed": [3, "<5"],
            "empty": [None, None],
            4: ["x", np.nan],
        }
    )
    converted = as_polars(frame)
    assert converted.columns == list(map(str, frame.columns))
    assert converted.rows() == [
        (0.5, 7, 1, True, "a", "3", None, "x"),
        (None, None, None, None, None, "<5", None, None),
    ]
    assert converted["id"].dtype == pl.Int64


def test_an_index_of_ids_is_kept_and_row_numbers_are_not():
    frame = pd.DataFrame({"patient": [5, 5], "code": ["a", "b"], "x": [1.5, 2]}, index=[9, 3])
    assert as_polars(frame).columns == ["patient", "code", "x"]
    assert as_polars(frame.set_index("patient")).equals(as_polars(frame))
    assert as_polars(frame.set_index("patient", drop=False)).equals(as_polars(frame))
    assert as_polars(frame.set_axis(["p", "q"]))["index_0"].to_list() == ["p", "q"]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ("cases.csv", "polars or pandas DataFrame, not str"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "2 columns named 'a'"),
        (pd.DataFrame({"a": [[1], [2]]}), "column 'a' holds neither"),
        (pl.DataFrame({"a": [[1], [2]]}), "column 'a' holds neither"),
    ],
)
def test_what_is_no_table_is_refused(frame, message):
    with pytest.raises(RoughdxError, match=message):
        as_polars(frame)
