import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from roughdx.methods import svm
from roughdx.methods.svm import CalibratedSvm


def obvious(X, y, c=1.0, width=1.0):
    smallest = np.bincount(y).min()
    splits = [(np.arange(len(y)), np.arange(len(y)))]
    if smallest > 1:
        splits = list(StratifiedKFold(min(5, smallest), shuffle=True, random_state=0).split(X, y))
    machine = SVC(C=c, gamma=1 / (width * X.shape[1]))
    return CalibratedClassifierCV(machine, cv=splits, ensemble=False).fit(X, y)


@given(
    st.lists(st.integers(1, 15), min_size=2, max_size=4),
    st.sampled_from([0.1, 1, 30]),
    st.sampled_from([0.5, 1, 4]),
)
def test_the_svm_equals_scikit_learns_for_classes_of_any_size(sizes, c, width):
    rng = np.random.default_rng(sizes)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X, new = rng.normal(size=(len(y), 3)) + y[:, None], rng.normal(size=(20, 3))
    found = CalibratedSvm(c, width, random_state=0).fit(X, y).predict_proba(new)
    assert found == pytest.approx(obvious(X, y, c, width).predict_proba(new), abs=1e-3)


@pytest.mark.parametrize(("limit", "kernel"), [(569, "precomputed"), (568, "rbf")])
def test_the_svm_equals_scikit_learns_with_or_without_a_shared_kernel(monkeypatch, limit, kernel):
    monkeypatch.setattr(svm, "SHARED_KERNEL_ROWS", limit)
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    model = CalibratedSvm(random_state=0).fit(X, y)
    assert model.machine_.kernel == kernel
    assert model.predict_proba(X) == pytest.approx(obvious(X, y).predict_proba(X), abs=1e-6)


def test_an_svm_on_constant_inputs_gives_the_class_shares():
    model = CalibratedSvm(random_state=0).fit(np.zeros((100, 2)), np.arange(100) < 20)
    assert model.predict_proba([[0, 0]])[0] == pytest.approx([0.8, 0.2], abs=0.01)


@pytest.mark.parametrize("name", ["c", "width"])
def test_a_bad_svm_parameter_is_named(name):
    with pytest.raises(ValueError, match=f"'{name}'"):
        CalibratedSvm(**{name: 0}).fit([[0], [1]], [0, 1])
