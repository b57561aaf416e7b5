import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from studies import build_model, made_up, settings_of, shipped

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.rules.facts import rule_tables
from roughdx.errors import RoughdxError


def rules_of(cases, show_levels=True):
    model = build_model("rule_network", settings_of("rule_network"), cases, "all")
    table = rule_tables("s", "rule_network", cases, model, LevelNames(cases, show_levels))[1]
    return [row["cells"] for row in table.rows]


@pytest.mark.parametrize("study", ["wisconsin", "thyroid"])
def test_a_printed_rule_has_its_printed_support_and_confidence(study):
    cases = shipped(study)
    table = pl.DataFrame(np.nan_to_num(cases.X, nan=1), cases.features, orient="row")
    table = table.with_columns(dx=np.array(cases.classes)[cases.y])
    rules = rules_of(cases)
    assert len(rules) > 3
    for rule in rules:
        where = re.sub(r"< (\w+) ≤", r"< \1 AND \1 ≤", rule["condition"]).replace("≤", "<=")
        met = table.sql(f"select dx from self where {where}")["dx"]
        hits, misses = (met == rule["outcome"]).sum(), (met != rule["outcome"]).sum()
        assert len(met) // 5 * 5 == rule["support"] >= 5
        assert rule["confidence"] == pytest.approx(hits // 5 / (hits // 5 + np.ceil(misses / 5)))
        assert rule["confidence"] <= hits / len(met) + 1e-9


def test_a_rare_level_is_in_no_rule_and_no_support_counts_the_others():
    level = np.r_[np.arange(60) % 2, 2, 2]
    cases = replace(made_up(level[:, None] * 1.0, (level > 0) * 1), levels=[["a", "b", "c"]])
    rules = rules_of(cases)
    assert rules and {rule["condition"].split()[-1] for rule in rules} <= {"a", "b"}
    assert {rule["support"] for rule in rules} == {30}


@pytest.mark.parametrize(("show_levels", "name"), [(True, "c"), (False, "level 3")])
def test_a_level_is_named_unless_the_study_hides_it(show_levels, name):
    level = np.arange(60) % 3
    cases = replace(made_up(level[:, None] * 1.0, (level == 2) * 1), levels=[["a", "b", "c"]])
    conditions = {rule["condition"] for rule in rules_of(cases, show_levels)}
    assert {f"0 is {name}", f"0 is not {name}"} <= conditions


def test_the_visits_of_a_few_patients_make_no_rule():
    cases = shipped("wisconsin")
    few = np.where(cases.y, cases.rows % 4, cases.groups + 4)
    assert {rule["outcome"] for rule in rules_of(replace(cases, groups=few))} == {"benign"}


def test_a_range_is_named_by_its_columns():
    cases = shipped("thyroid")
    settings = settings_of("rough_neuron", ranges={"thyroxin": "t3_resin_uptake"}, epochs=1)
    model = build_model("rough_neuron", settings, cases, "all", reduct=[4, 0, 1])
    assert model.fit(cases.X, cases.y).classifier_.ranges == ((2, 1),)
    with pytest.raises(RoughdxError, match="row 3, 'basal_tsh'"):
        crossed = settings_of("rough_neuron", ranges={"basal_tsh": "tsh_response"})
        build_model("rough_neuron", crossed, cases, "all")
