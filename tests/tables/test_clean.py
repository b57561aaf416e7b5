"""Ranges, labels and the account of records."""

import pytest

from roughdx.errors import RoughdxError
from roughdx.tables.clean import clean
from roughdx.tables.spec import Data


def cleaned(tmp_path, text, **spec):
    (tmp_path / "t.csv").write_text(text)
    return clean(Data(path=str(tmp_path / "t.csv"), **{"label": "dx", "positive": "0"} | spec))


def test_a_disease_coded_zero_is_the_positive_class(tmp_path):
    cases, _ = cleaned(tmp_path, "dx,a\n0,5\n1,2\n1,?\n")
    assert cases.classes == ["1", "0"]
    assert cases.y.tolist() == [1, 0, 0]
    assert cases.features == ["a"]


def test_rows_keep_their_numbers_when_one_has_no_label(tmp_path):
    cases, account = cleaned(tmp_path, "a,dx\n5,0\n6,\n2,1\n")
    assert cases.rows.tolist() == [1, 3]
    assert account.flags["unlabelled"].to_list() == [False, True, False]


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ({"range": [1, 10]}, "row 2.*'a'.*'11'"),
        ({"classes": {"0": "ill", "2": "well"}, "positive": "ill"}, "row 2.*'1'"),
        ({"positive": None}, "positive"),
        ({"label": "dxx"}, "Did you mean 'dx'"),
    ],
)
def test_a_fault_is_named(tmp_path, spec, named):
    with pytest.raises(RoughdxError, match=named):
        cleaned(tmp_path, "a,dx\n5,0\n11,1\n", **spec)
