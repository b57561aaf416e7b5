"""The numbers in git are those of the code, params and data in git."""

import os

import pytest
from project import ROOT

from roughdx.audit import links
from roughdx.config.params import load_params
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.ledger import Ledger

pytestmark = pytest.mark.skipif(
    "ROUGHDX_CHECK_REPORTS" not in os.environ,
    reason="any edit makes the reports stale until the next run, so only .ci/run asks for this",
)


def test_the_committed_reports_are_current(monkeypatch):
    monkeypatch.chdir(ROOT)
    ledger = Ledger.load()
    assert links.raw_files(ledger)
    assert links.settings(ledger, RunKeys(load_params()), same_libraries=False)


def test_the_auditing_guide_quotes_the_committed_numbers():
    fact = Ledger.load(ROOT / "reports/provenance.json").fact("wisconsin.rs_ga_bp.sensitivity")
    assert f"{fact.id} = {fact.text}\n{fact.definition}" in (ROOT / "docs/auditing.md").read_text()
