import json
import re
import shlex

import polars as pl
import pytest
from project import ROOT, Project, small

from roughdx.audit.rows import raw_rows
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import trace


@pytest.fixture
def ledger(study, monkeypatch):
    monkeypatch.chdir(study.folder)
    return Ledger.load()


def traced(project, *arguments):
    return json.loads(project.call("roughdx", "trace", *arguments, "--json"))


def test_every_fact_and_every_metric_traces_to_a_raw_file_or_a_citation(study, ledger):
    for fact in ledger.facts.values():
        found = trace(ledger, fact)
        assert found["sources"] or found["citations"], fact.id
        assert "(undefined)" not in found["definition"], fact.id
    waiting = list(study.metrics().items())
    for id, value in waiting:
        if isinstance(value, dict):
            waiting += [(f"{id}.{key}", part) for key, part in value.items()]
        else:
            assert ledger.fact(id).value == value


def test_a_trace_holds_only_what_is_upstream(ledger):
    steps = trace(ledger, ledger.fact("wisconsin.svm.auc"))["steps"]
    assert [step["rule"] for step in steps] == ["score_model", "train_baseline", "split", "clean"]


def test_rows_name_the_cases_that_a_model_missed(study):
    made = pl.read_csv(study / "reports/wisconsin/predictions.csv")
    missed = made.filter(model="svm", truth="malignant", predicted="benign")["row"]
    groups = traced(study, "wisconsin.svm.missed", "--rows")["rows"]
    assert sorted(row for group in groups for row in group["rows"]) == sorted(set(missed))


@pytest.mark.parametrize(
    "id",
    [
        *("data.incomplete", "data.exact_repeat", "data.records", "data.class.2.cases"),
        *("data.attribute.6.missing", "holdout.rs_ga_bp.found", "holdout.rs_ga_bp.cleared"),
    ],
)
def test_a_count_has_as_many_rows(ledger, id):
    fact = ledger.fact(f"wisconsin.{id}")
    assert [len(group["rows"]) for group in raw_rows(ledger, fact)] == [fact.value]


def test_every_kind_of_fact_has_rows(ledger):
    kinds = {(fact.row.table["name"], fact.column): fact for fact in ledger.facts.values()}
    for (table, _), fact in kinds.items():
        assert bool(raw_rows(ledger, fact)) != table.startswith("published"), fact.id


def test_an_unknown_id_suggests_near_ones(study):
    output = study.call("roughdx", "trace", "wisconsin.svm.acuracy", fails=True)
    assert output.splitlines()[1].strip() == "wisconsin.svm.accuracy"


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("committed"), small("rs_ga_bp", "logistic"))
    project.run()
    project.commit()
    return project


def test_since_names_what_changed_upstream_and_only_that(committed, tmp_path):
    project = committed.copy(tmp_path / "study")
    project.edit("params.yaml", "population: 8", "population: 12")
    assert traced(project, "wisconsin.rs_ga_bp.auc")["outdated"] == ["parameter ga.population"]
    assert traced(project, "wisconsin.logistic.auc")["outdated"] == []
    project.run()
    moved = traced(project, "wisconsin.rs_ga_bp.auc", "--since", "HEAD")["since"]
    assert moved["old"] != moved["new"]
    assert moved["changes"] == [{"kind": "parameter", "name": "ga.population", "old": 8, "new": 12}]
    assert traced(project, "wisconsin.logistic.auc", "--since", "HEAD")["since"]["changes"] == []
    lost = project.call("roughdx", "trace", "wisconsin.rs_ga_bp.auc", "--since", "v9", fails=True)
    assert "'v9'" in lost


def test_the_commands_of_the_manual_work(committed):
    commands = re.findall(
        r"(?m)^\$ (.*)", (ROOT / "docs/auditing.md").read_text().split("## 1.")[1]
    )
    assert len(commands) >= 5
    for command in commands:
        command = re.sub(r"data/samples/\S+", "data/raw/cases.csv", command)
        assert committed.call(*shlex.split(command)).strip()
