"""New cases for a fitted model."""

from dataclasses import replace

import numpy as np
import pytest

from roughdx.data.tables.cases import ColumnReading, Conventions
from roughdx.data.tables.labels import class_codes
from roughdx.data.tables.new_cases import Schema, read_new
from roughdx.errors import RoughdxError

NAN = np.nan
MODEL = Schema(["cell size", "grade"], [None, ["1", "2", "high"]], [1, 0], [10, 2], Conventions())


def test_columns_are_matched_by_name_and_every_row_is_kept(saved):
    content = "Grade;extra;ID;Cell_Size\n2.0;x;007;1,5\nHIGH;;008;>9\n3;;;?\n;;010;4\n"
    new = read_new(saved(content, id="id"), MODEL)
    np.testing.assert_array_equal(new.X, [[1.5, 1], [9, 2], [np.nan] * 2, [4, np.nan]])
    assert np.argwhere(new.unseen).tolist() == [[2, 1]]
    assert new.ids.to_list() == ["007", "008", None, "010"]
    assert new.labels is None


@pytest.mark.parametrize("content", ["cell size,grade,dx\n3,,\n", "3,,\n"])
def test_one_row_is_enough(saved, content):
    new = read_new(saved(content, columns=[*MODEL.features, "dx"], id="id"), MODEL)
    np.testing.assert_array_equal(new.X, [[3, np.nan]])
    assert (new.ids, new.labels.to_list()) == (None, [None])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "'cell size', 'grade'"),
        ("cell size,grade\nbig,1\n", "row 1, column 'cell size': 'big'"),
        ("3,1\n", "no header and 2 columns"),
    ],
)
def test_a_fault_is_named(saved, content, message):
    with pytest.raises(RoughdxError, match=message):
        read_new(saved(content, columns=[*MODEL.features, "dx"]), MODEL)


def test_labels_are_matched_as_in_training(saved):
    spec = saved("cell size,grade,dx\n1,1,4.0\n1,1,\n1,1,2\n", classes={"2": "well", "4": "ill"})
    labels = read_new(spec, MODEL).labels
    assert class_codes(labels, spec, ["Well", "ill"]).to_list() == [1, None, 0]
    with pytest.raises(RoughdxError, match=r"row 3.*'well'"):
        class_codes(labels, spec, ["other", "ill"])


@pytest.mark.parametrize(
    ("cells", "conventions", "settings", "values"),
    [
        (["15.200"], {"decimal": ","}, {}, [15200]),
        (["15.200", "1.5"], {"decimal": ","}, {}, [15.2, 1.5]),
        (["15.200"], {"decimal": ","}, {"decimal": "."}, [15.2]),
        (
            ["0", "n.d.", "x"],
            {"marks": {"cell size": ["0"], "*": ["n.d."]}},
            {"missing": ["x"]},
            [NAN] * 3,
        ),
        (["0"], {"marks": {"grade": ["0"]}}, {}, [0]),
        (["-999", "9999", "99"], {}, {}, [-999, 9999, 99]),
        (["99", "999"], {"columns": {"cell size": ColumnReading([99])}}, {}, [NAN, 999]),
    ],
)
def test_values_are_read_as_the_study_wrote_them(saved, cells, conventions, settings, values):
    spec = saved({"cell size": cells, "grade": ["high"] * len(cells)}, **settings)
    new = read_new(spec, replace(MODEL, conventions=Conventions(**conventions)))
    np.testing.assert_array_equal(new.X[:, 0], values)


@pytest.mark.parametrize(("highest", "value"), [(0.8, 0.62), (80, 62)])
def test_a_percentage_takes_the_scale_of_the_study(saved, highest, value):
    model = replace(MODEL, lowest=[0, 0], highest=[highest, 2])
    assert read_new(saved("cell size;grade\n62%;1\n"), model).X[0, 0] == value


def test_a_model_that_recorded_no_units_takes_small_percentages_as_they_are(saved):
    model = replace(
        MODEL, lowest=[0, 0], highest=[1.5, 2], conventions=Conventions(has_units=False)
    )
    new = read_new(saved("cell size;grade\n0.5%;1\n2.5%;1\n62%;1\n"), model)
    assert new.X[:, 0].tolist() == [0.5, 2.5, 0.62]


@pytest.mark.parametrize(
    ("features", "header", "message"),
    [(["b", "B"], "b,c", "lacks.*'B'"), (["b", "c"], "b,c,b", "two columns named 'b'")],
)
def test_no_column_stands_in_for_its_namesake(saved, features, header, message):
    content = f"{header}\n{','.join('1' for _ in header.split(','))}\n"
    with pytest.raises(RoughdxError, match=message):
        read_new(saved(content), replace(MODEL, features=features))
