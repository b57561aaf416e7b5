"""The schema that editors use agrees with the checks of a run."""

import json
import re
from functools import reduce

import pytest
from jsonschema import Draft7Validator
from project import ROOT
from ruamel.yaml import YAML

from roughdx.cli.starter.schema import SCHEMA_FILE, params_schema
from roughdx.config.params import check_params
from roughdx.errors import RoughdxError

VALIDATOR = Draft7Validator(json.loads(params_schema()))
read = YAML(typ="safe").load


def with_setting(key, value):
    params = read("{models: {m: {kind: bp}}, studies: {s: {data: {path: t.csv, label: y}}}}")
    *sections, last = key.split(".")
    reduce(lambda section, name: section.setdefault(name, {}), sections, params)[last] = read(value)
    return params


def test_the_committed_schema_is_current():
    renew = f"Run python -m roughdx.cli.starter.schema > {SCHEMA_FILE}"
    assert (ROOT / SCHEMA_FILE).read_text() == params_schema(), renew
    Draft7Validator.check_schema(VALIDATOR.schema)


@pytest.mark.parametrize("path", [ROOT / "params.yaml", *ROOT.glob("tests/formats/*/params.yaml")])
def test_shipped_and_released_settings_are_valid(path):
    VALIDATOR.validate(read(path))


def test_the_examples_of_the_manual_are_valid():
    pages = "".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
    examples = re.findall(r"(?s)```yaml\n((?:models|studies):.*?)```", pages)
    assert len(examples) >= 5
    for example in examples:
        faults = VALIDATOR.iter_errors(read(example))
        assert not [fault for fault in faults if fault.validator != "required"]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("network", "null"),
        ("network.hidden", "[4, 10]"),
        ("reduct.search", "[greedy, genetic]"),
        ("models.m", "{kind: svm, c: [1, 10], inputs: [all, reduct], bins: 5, columns: [a, 2]}"),
        ("models.m", "{kind: rough_neuron, ranges: {low: high}, seed: 3}"),
        ("models.m", "{kind: score, column: 3}"),
        ("models.m", "{kind: custom, estimator: sklearn.svm.SVC, settings: {C: [1, 2]}}"),
        ("studies.s.data.positive", "4"),
        ("studies.s.data.positive", "true"),
        ("studies.s.data.id", "false"),
        ("studies.s.data.id", "1"),
        ("studies.s.data.classes", "{2: benign, 4: 1}"),
        ("studies.s.data.missing", "[-9, n.d.]"),
        ("studies.s.data.missing", "{sodium: 0, age: [99]}"),
        ("studies.s.external", "{column: year, values: [2024]}"),
        ("studies.s.holdout", "{}"),
        ("studies.s.networks", "{baseline: m, variants: {small: {kind: bp, hidden: [2, 3]}}}"),
    ],
)
def test_what_a_run_accepts_is_valid(key, value):
    check_params(with_setting(key, value))
    VALIDATOR.validate(with_setting(key, value))


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("sead", "1"),
        ("evaluation.fold", "5"),
        ("evaluation.folds", "[5, 10]"),
        ("ga.populaton", "80"),
        ("network.hidden", "[]"),
        ("network.hidden", "[4, 0]"),
        ("models.m.hiden", "4"),
        ("models.m.trees", "4"),
        ("models.m.kind", "bpp"),
        ("models.m.kind", "[bp, svm]"),
        ("models.m.kind", "score"),
        ("studies.s.subgroup", "[sex]"),
        ("studies.s.data.lable", "y"),
        ("studies.s.holdout.repeat", "3"),
        ("studies.s.networks", "{baseline: m, variants: {small: {kind: bp, hiden: 2}}}"),
    ],
)
def test_what_a_run_refuses_is_invalid(key, value):
    with pytest.raises(RoughdxError):
        check_params(with_setting(key, value))
    assert not VALIDATOR.is_valid(with_setting(key, value))
