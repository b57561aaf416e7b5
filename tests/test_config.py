import re

import numpy as np
import pytest
from project import ROOT, small
from ruamel.yaml import YAML
from studies import made_up

from roughdx.config.params import Params, check_params, load_params
from roughdx.errors import RoughdxError
from roughdx.models.catalog import KINDS
from roughdx.models.model import Model
from roughdx.models.sections import SHARED
from roughdx.settings import plain


def changed(key, value):
    params = place = small("bp", "ga_bp", "svm")
    *parents, last = key.split(".")
    for parent in parents:
        place = place.setdefault(parent, {})
    place[last] = value
    return params


@pytest.mark.parametrize(
    ("key", "value", "allowed"),
    [
        ("sead", 1, "Did you mean 'seed'"),
        ("ga.popultion", 5, "Did you mean 'population'"),
        ("ga.population", 1, "greater than or equal to 2"),
        ("ga.population", True, "valid integer"),
        ("ga.population", 2.5, "valid integer"),
        ("ga.elite", 8, "below the population"),
        ("network.momentum", 1, "less than 1"),
        ("network.weight_decay", float("nan"), "finite"),
        ("reduct.discretisation", "width", "'equal_width', 'equal_frequency', 'entropy' or 'none'"),
        ("models.bp.kind", "mlp", "'bp'"),
        ("models.bp.population", 9, "Allowed: kind, inputs, columns, seed, hidden"),
        ("models.bp.bins", 3, "no such setting"),
        ("models.bp.hidden", 0, "greater than or equal to 1"),
        ("models.bp.hidden", [4, 0], "greater than or equal to 1"),
        ("models.bp.hidden", [], "no candidate"),
        ("models.bp.hidden", list(range(1, 300)), "limit is 200"),
        ("models.bp.kind", ["bp", "svm"], "takes no candidates"),
        ("network.momentum", [0.5, 1], "less than 1"),
        ("ga.elite", [1, 8], "below the population"),
        ("studies.wisconsin.threshold", 0.3, "pairs from sensitivity, miss_cost"),
        ("studies.wisconsin.models", "bp", "as in [bp]"),
        ("tuning.score", "f1", "'brier'"),
        ("studies.wisconsin.threshold.sensitivity", 99, "less than 1"),
        ("studies.wisconsin.threshold.sensitivity", None, "or miss_cost"),
        ("studies.wisconsin.prevalence", 5, "less than 1"),
        ("studies.wisconsin.external.path", None, "or column"),
        ("models.data", {"kind": "bp"}, "is none of"),
        ("models.My Model", {"kind": "bp"}, "lower-case"),
        ("studies.wisconsin.models", ["svn"], "Did you mean 'svm'"),
        ("studies.wisconsin.models", ["bp", "bp"], "twice"),
        ("studies.wisconsin.claims", ["thesis"], "rs_ga_bp"),
        ("studies.wisconsin.data.pth", "x", "Did you mean 'path'"),
        ("studies.wisconsin.data.range", [5, 1], "lowest, highest"),
        ("studies.wisconsin.holdout.test_share", 30, "less than 1"),
    ],
)
def test_a_bad_setting_is_named_with_what_is_allowed(key, value, allowed):
    with pytest.raises(RoughdxError) as refusal:
        check_params(changed(key, value))
    assert f"params.yaml: {key}: " in str(refusal.value)
    assert allowed in str(refusal.value)


@pytest.mark.parametrize("text", [b"", b"- a list", b"seed: 1\nseed: 2", b"a: [", b"\xff\x00a"])
def test_a_broken_file_is_explained(tmp_path, text):
    (tmp_path / "params.yaml").write_bytes(text)
    with pytest.raises(RoughdxError, match=r"params\.yaml"):
        load_params(tmp_path / "params.yaml")


def test_a_setting_that_the_stated_trainer_cannot_use_is_refused():
    with pytest.raises(
        RoughdxError, match=r"network\.epochs: is not used by the trainer calibrated"
    ):
        check_params(changed("network.trainer", "calibrated"))


def test_a_model_lists_each_setting_under_the_key_that_sets_it():
    used = check_params(changed("models.ga_bp.hidden", 7)).known["ga_bp"].keys
    assert used["models.ga_bp.hidden"] == 7
    assert used["ga.population"] == 8
    assert "network.hidden" not in used
    assert not any(key.startswith("reduct.") for key in used)


@pytest.mark.parametrize(
    ("shared", "own", "trainer"),
    [
        ({}, {}, "calibrated"),
        ({"hidden": 4}, {}, "calibrated"),
        ({"weight_decay": 1}, {}, "momentum"),
        ({"trainer": "calibrated"}, {"epochs": 9}, "momentum"),
        ({"trainer": "adaptive"}, {"epochs": 9}, "adaptive"),
        ({"epochs": 9}, {"trainer": "calibrated"}, "calibrated"),
    ],
)
@pytest.mark.parametrize("kind", ["bp", "rule_network", "auto"])
def test_a_stated_value_keeps_its_meaning(kind, shared, own, trainer):
    params = check_params(small() | {"network": shared, "models": {"m": {"kind": kind} | own}})
    used = plain(params.known["m"].keys)
    assert (used["trainer"], "epochs" in used) == (trainer, trainer != "calibrated")


def test_the_shipped_params_are_the_defaults_but_for_the_papers_trainer():
    shipped = YAML(typ="safe").load(ROOT / "params.yaml")
    bare = {key: shipped[key] for key in ("models", "studies")} | {
        "network": {"trainer": "momentum"}
    }
    bare = check_params(bare)
    assert bare == load_params(ROOT / "params.yaml")


@pytest.mark.parametrize(
    "name",
    [name for name, kind in KINDS.items() if kind.export and name not in ("equation", "updated")],
)
def test_our_estimators_have_the_defaults_of_their_settings(name):
    own = {"kind": name} | ({"column": "0"} if name == "score" else {})
    (one,) = Model.of("models.m", own, {}).candidates().values()
    built = one.kind.build(one, made_up(np.eye(2), np.arange(2)))
    built.set_params(**{"trainer": None} if one.is_calibrated else {})
    assert (
        type(built).__module__.startswith("sklearn.")
        or built.get_params() == type(built)().get_params()
    )


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs/parameters.md").read_text()
    schema = Params.model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    sections = {
        *SHARED.values(),
        *(section for kind in KINDS.values() for section in kind.sections),
    }
    keys |= {key for section in sections for key in section.model_fields} | set(KINDS)
    assert [key for key in keys if not re.search(rf"[`.]{key}[`.]", manual)] == []


def test_the_order_of_a_models_keys_does_not_order_its_candidates():
    stated = {"kind": "svm", "width": [2, 1], "c": [10, 1]}
    assert list(Model.of("models.m", stated, {}).candidates()) == [
        f"c = {c}, width = {width}" for c in (10.0, 1.0) for width in (2.0, 1.0)
    ]
