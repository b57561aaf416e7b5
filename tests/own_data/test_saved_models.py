import pickle
from dataclasses import replace

import numpy as np
import pytest
import skops.io
from studies import made_up, settings_of

from roughdx.catalog import KINDS
from roughdx.errors import RoughdxError
from roughdx.recipes import build_model
from roughdx.saved_model import FORMAT, SavedModel


def mixed_cases():
    """A number with gaps, a category, and noise."""
    rng, y = np.random.default_rng(0), np.arange(90) % 3
    X = np.c_[y + rng.normal(0, 0.3, 90), (y + (rng.random(90) < 0.1)) % 3, rng.normal(size=90)]
    X[::11, :2] = np.nan
    return replace(made_up(X, y), levels=[None, ["a", "b", "c"], None])


def saved(kind):
    cases = mixed_cases()
    settings = settings_of(
        "m", kind=kind, inputs="reduct", **{"trees": 5} if "forest" in kind else {}
    )
    fitted = build_model("m", settings, cases, "all").fit(cases.X, cases.y, cases.groups)
    ends = np.nanmin(cases.X, axis=0), np.nanmax(cases.X, axis=0)
    return SavedModel(fitted, cases.features, cases.levels, cases.classes, None, *ends, {})


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_takes_categories_and_gaps_and_survives_saving(kind, tmp_path):
    cases, model = mixed_cases(), saved(kind)
    assert model.estimator.score(cases.X, cases.y) > 0.8
    model.save(tmp_path / "m")
    again = SavedModel.load(tmp_path / "m").estimator
    assert np.array_equal(again.predict_proba(cases.X), model.estimator.predict_proba(cases.X))


class Intruder:
    def __reduce__(self):
        return print, ("ran",)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (pickle.dumps(Intruder()), "not a model"),
        (skops.io.dumps({"format": FORMAT, "estimator": print}), "Untrusted"),
        (skops.io.dumps({"format": FORMAT + 1}), "upgrade"),
    ],
    ids=["pickle", "function", "newer"],
)
def test_a_foreign_file_is_refused_and_runs_nothing(content, said, tmp_path, capsys):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(RoughdxError, match=said):
        SavedModel.load(tmp_path / "m")
    assert capsys.readouterr().out == ""
