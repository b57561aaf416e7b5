"""Ranges, labels and the account of records."""

import pytest

from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError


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


def test_labels_match_whatever_their_case_or_form(tmp_path):
    cases, _ = cleaned(tmp_path, "a,dx\n5,Ill\n6, ill\n2,WELL\n9,ill\n", positive="ILL")
    assert (cases.classes, cases.y.tolist()) == (["WELL", "ill"], [1, 1, 0, 1])
    named = {"classes": {"2": "well", "4": "ill"}, "positive": "4.0"}
    cases, _ = cleaned(tmp_path, "a,dx\n5,4.0\n6,2\n", **named)
    assert (cases.classes, cases.y.tolist()) == (["well", "ill"], [1, 0])


@pytest.mark.parametrize(
    ("labels", "named"),
    [
        ("00", "two classes or more"),
        ("??", "no row with a label"),
        ("00112", r"'2' \(1\).*data row 5"),
        ("012345", "too many different values"),
    ],
)
def test_labels_that_are_not_two_classes_are_refused(tmp_path, labels, named):
    with pytest.raises(RoughdxError, match=named):
        cleaned(tmp_path, "a,dx\n" + "".join(f"5,{label}\n" for label in labels))


def test_rows_of_units_and_totals_are_counted_as_unlabelled(tmp_path):
    cases, account = cleaned(tmp_path, "a,b,dx\ncm,kg,\n5,7,0\n2,3,1\nTotal,10,\n")
    assert cases.X.tolist() == [[5, 7], [2, 3]]
    assert account.flags["unlabelled"].sum() == 2
