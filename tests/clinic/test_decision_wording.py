"""The decision's sentences claim no more than their facts."""

import numpy as np
import pytest
from studies import made_up

from roughdx.analyses.cohort.sample_size import sample_size_table
from roughdx.analyses.decision import cautions, recommendation
from roughdx.analyses.decision.evidence import Evidence
from roughdx.provenance.facts import Column, Facts, Table


@pytest.mark.parametrize(("columns", "need"), [(1, "overall risk"), (30, "number of predictors")])
def test_the_size_caution_names_the_criterion_that_binds(columns, need):
    cases = made_up(np.zeros((200, columns)), np.arange(200) % 2)
    facts = Facts({"step": [vars(sample_size_table("s", cases, 0.3))]})
    caution = next(cautions._sample(Evidence(facts, "s")))
    assert need in caution.text and need in caution.limitation


def test_a_model_with_no_threshold_gives_its_external_specificity():
    calls = ["positive", "missed", "positives", "false_alarms", "negatives", "benchmark"]
    names = {
        "external_account": ["cases"],
        "external_performance": ["auc"],
        "calls": calls,
        "external_calls": [*calls, "benchmark_specificity"],
    }
    tables = []
    for name, columns in names.items():
        table = Table(name, {column: Column(column, "count") for column in ["model", *columns]})
        table.add(f"s.{name}", dict.fromkeys(columns, 1) | {"model": "m"}, [])
        tables.append(vars(table))
    text = recommendation._external(Evidence(Facts({"step": tables}), "s"), "m")
    assert "would clear {s.external_calls.benchmark_specificity} of the others" in text
