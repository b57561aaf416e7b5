"""The file of tries, and gathering them from git, with the shipped reports as each run."""

import json
import random
import shutil
import subprocess
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest
from project import ENVIRONMENT, ROOT

from roughdx.analyses.try_counts import count_tables
from roughdx.cli import experiments
from roughdx.errors import RoughdxError
from roughdx.provenance.facts import Facts
from roughdx.provenance.known_tries import gather, keep_run, known_tries, read_tries
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.tries import TRIES, as_text, parse, tried_settings, tries_of, with_run

SHIPPED = Ledger.load(ROOT / "reports/provenance.json").of(["wdbc"])
MODELS = len(list(tries_of(SHIPPED)))
C = "models.logistic.c"


def run_with(c):
    steps = json.loads(json.dumps(SHIPPED.steps))
    steps["wdbc/train_baseline/cv.logistic"]["params"][C] = c
    return replace(SHIPPED, steps=steps)


def git(*arguments):
    done = subprocess.run(["git", *arguments], env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit():
    git("add", "-A")
    git("commit", "-m", "Save")


def numbers(tries):
    return {tried.settings[C]: tried.first for tried in tries if tried.model == "logistic"}


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A study from before tries were counted: two commits, and a .gitignore without the file."""
    monkeypatch.chdir(tmp_path)
    git("init", "-b", "main")
    Path(".gitignore").write_text("*\n!*/\n!.gitignore\n!/params.yaml\n!/reports/provenance.json\n")
    Path("reports").mkdir()
    for c in (1.0, 2.0):
        Path("reports/provenance.json").write_text(run_with(c).text())
        commit()


def test_older_commits_are_counted_in_their_order(released):
    assert numbers(known_tries()) == {1.0: 1, 2.0: 2}
    assert len(known_tries()) == MODELS + 1


def test_two_branches_of_a_released_study_merge_cleanly(released):
    keep_run(gather(), run_with(2.0), publish=True)
    commit()
    assert {".gitattributes", TRIES.as_posix()} <= set(git("ls-files").split())
    for branch, c in (("one", 3.0), ("two", 4.0)):
        git("checkout", "-b", branch, "main")
        TRIES.write_bytes(as_text(with_run(read_tries(), tries_of(run_with(c)))))
        with TRIES.open("a") as file:  # So that both branches surely change the same place.
            file.write(replace(read_tries()[0], external=(branch,)).line())
        commit()
    git("merge", "one")
    assert numbers(read_tries()) == {1.0: 1, 2.0: 2, 3.0: 3, 4.0: 3}
    assert read_tries()[0].external == ("one", "two")


def test_a_checkout_loses_no_run_and_a_repeated_run_changes_nothing(released):
    keep_run(gather(), run_with(2.0), publish=True)
    commit()
    keep_run(gather(), run_with(5.0), publish=True)
    git("checkout", "--", ".")
    assert 5.0 not in numbers(read_tries())
    keep_run(gather(), run_with(2.0), publish=True)
    assert numbers(read_tries()) == {1.0: 1, 2.0: 2, 5.0: 3}
    before = TRIES.read_bytes()
    commit()
    shutil.rmtree("results")
    keep_run(gather(), run_with(2.0), publish=True)
    assert TRIES.read_bytes() == before


def test_new_scores_of_a_setting_replace_the_old_in_any_order_of_lines():
    old = with_run([], tries_of(SHIPPED))
    new = with_run(old, [replace(old[0], scores=old[1].scores)])
    assert (len(new), new[0].scores, new[0].first) == (MODELS, old[1].scores, 1)
    lines = (as_text(old) + as_text(new)).splitlines(keepends=True)
    for seed in range(5):
        random.Random(seed).shuffle(lines)
        assert parse(b"".join(lines), "") == new


def test_a_damaged_line_is_named():
    with pytest.raises(RoughdxError, match="Line 2 of tries is damaged"):
        parse(b'\n{"study": "wdbc"}\n', "tries")


def test_a_threshold_or_a_moved_file_is_no_new_try_but_an_ignored_column_is():
    plain = {C: 1.0, "studies.a.data.path": "a.csv", "studies.a.data.ignore": []}
    more = {"studies.a.data.path": "b.csv", "studies.a.threshold.sensitivity": 0.9}
    assert tried_settings(plain | more | {"tuning.folds": 5}) == tried_settings(plain) == {C: 1.0}
    assert tried_settings(plain | {"studies.a.data.ignore": ["age"]}) != tried_settings(plain)


def test_other_folds_are_not_pooled_but_use_up_the_external_set():
    run = [replace(tried, external=("later",)) for tried in tries_of(SHIPPED)]
    reseeded = replace(run[0], design="other", settings={"seed": 2})
    corrected_table = replace(run[0], design="third", table="other", external=("another",))
    tables = count_tables("wdbc", [*run, reseeded, corrected_table], run, "brier")
    facts = Facts({"step": [vars(table) for table in tables]})
    ids = ("tried", "elsewhere.other_folds", "elsewhere.other_tables", "elsewhere.external")
    assert [facts[f"wdbc.tries.{id}"].value for id in ids] == [MODELS, 1, 1, MODELS + 1]


def test_settings_that_an_upgrade_began_to_record_make_no_new_try():
    run = [replace(tried, first=3) for tried in tries_of(SHIPPED)]
    new = next(tried for tried in run if tried.model == "logistic")
    bare = {C: 1.0}
    coded = bare | {"studies.wdbc.data.dictionary_coding": "9452b9e92acf6b8d"}
    run[run.index(new)] = replace(new, settings=coded | {"models.logistic.splines": "none"})
    older = [replace(new, first=2, settings=coded), replace(new, first=1, settings=bare)]

    def counted(tries):
        facts = Facts({"step": [vars(t) for t in count_tables("wdbc", tries, run, "brier")]})
        return facts["wdbc.tries.tried"].value, facts["wdbc.tries.start"].value.split()[0]

    assert counted(run + older) == counted(older[::-1] + run) == (MODELS, "logistic")
    scored_otherwise = replace(older[0], scores=new.no_skill)
    assert counted([*run, scored_otherwise])[0] == MODELS + 1


def test_experiments_are_named_beside_their_tries(released, capsys):
    git("update-ref", "refs/exps/ab/cdef/low-c", "HEAD~")
    git("update-ref", "refs/exps/exec/EXEC_BASELINE", "HEAD")
    experiments.run(Namespace(json=False, md=False))
    rows = [line for line in capsys.readouterr().out.splitlines() if "%  " in line]
    assert next(row for row in rows if f"{C}=1.0" in row).endswith("low-c")
    assert next(row for row in rows if f"{C}=2.0" in row).rstrip().endswith(f"{C}=2.0")
