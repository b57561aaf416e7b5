"""A study that a release ran is read correctly before, and compared fairly after, its next run."""

import json

import numpy as np

from roughdx.audit.changes import changes_between
from roughdx.data.tables.cases import Cases
from roughdx.provenance.ledger import Ledger


def test_cases_with_one_list_of_codes_still_open(tmp_path):
    rows = np.array([1, 3])
    Cases(np.ones((2, 1)), np.arange(2), rows, rows, ["age"], [None], ["no", "yes"]).save(tmp_path)
    names = json.loads((tmp_path / "names.json").read_text())
    names["conventions"] = {"decimal": ",", "marks": {"*": []}, "codes": []}
    (tmp_path / "names.json").write_text(json.dumps(names))
    cases = Cases.load(tmp_path)
    assert (cases.rows.tolist(), cases.conventions.decimal) == ([1, 3], ",")


def test_a_setting_that_moved_to_another_step_has_not_changed():
    def run(code, **settings):
        steps = {f"s/{rule}/all": {"params": of, "sources": {}} for rule, of in settings.items()}
        return Ledger(code, {}, steps, {})

    def changed(new):
        old = run("a", score={"primary": "brier"})
        return [c.name for c in changes_between(old, ["s/score/all"], new, ["s/score/all"])]

    assert changed(run("b", score={}, rank={"primary": "brier"})) == ["sha256"]
    assert changed(run("b", score={}, rank={"primary": "auc"})) == ["primary", "sha256"]
