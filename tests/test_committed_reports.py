"""The numbers in git are those of the code, params and data in git."""

import json
import os

import pytest
from project import ROOT

from roughdx.config import load_params
from roughdx.planning.run import Plan
from roughdx.provenance.ledger import Ledger

pytestmark = pytest.mark.skipif(
    "ROUGHDX_CHECK_REPORTS" not in os.environ,
    reason="any edit makes the reports stale until the next run, so only .ci/run asks for this",
)


def test_the_committed_reports_are_current(monkeypatch):
    monkeypatch.chdir(ROOT)
    ledger = json.loads((ROOT / "reports/provenance.json").read_text())
    steps = [step for step in Plan(load_params()).steps if not step.study.startswith("_")]
    asked = {step.id: (step.params, step.sources, step.software["code"]) for step in steps}
    ran = {id: (s["params"], s["sources"], ledger["code"]) for id, s in ledger["steps"].items()}
    assert ran == asked, "run `snakemake --cores all` and commit reports/"


def test_the_auditing_guide_quotes_the_committed_numbers():
    fact = Ledger.load(ROOT / "reports/provenance.json").fact("wisconsin.rs_ga_bp.sensitivity")
    assert f"{fact.id} = {fact.text}\n{fact.definition}" in (ROOT / "docs/auditing.md").read_text()
