"""A sweep as `roughdx experiments`, the report and the draft show it."""

import json
import re
import zipfile
from dataclasses import asdict, replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from project import Project

from roughdx.analyses.tries import differing_settings
from roughdx.analyses.try_counts import count_tables
from roughdx.provenance.facts import Facts
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.summaries import paper_files
from roughdx.provenance.tries import as_text, tries_of
from roughdx.report.page import chapters
from roughdx.report.paper.draft import draft
from roughdx.report.view import Page, View

HOSTILE = "a|b `c`\n<b>@team</b>"


def swept(start, values):
    """Later tries of one model, whose folds differ from its own by noise alone."""
    rng, tries = np.random.default_rng(0), []
    for number, value in enumerate(values, start.first + 1):
        folds = start.fold_scores("brier") * rng.uniform(0.5, 1.3, start.fold_scores("brier").shape)
        scores = {"folds": folds.ravel().tolist(), "repeats": folds.mean(axis=1).tolist()}
        settings = start.settings | {f"models.{start.model}.c": value}
        brier = start.scores["brier"] | scores
        tries.append(replace(start, first=number, settings=settings, scores={"brier": brier}))
    return tries


@pytest.fixture(scope="module")
def released():
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats/2/audit.zip") as bundle:
        name = next(name for name in bundle.namelist() if name.endswith("provenance.json"))
        return Ledger.parse(bundle.read(name), name)


def test_a_setting_of_the_table_that_most_tries_share_names_none_of_them(released):
    first = next(tries_of(released))
    usual = [replace(first, model=name) for name in "abc"]
    key = f"studies.{first.study}.data.ignore"
    tries = [*usual, replace(usual[0], settings=first.settings | {key: ["age"]})]
    differing = [differing_settings(tried, tries) for tried in tries]
    assert differing == [{key: first.settings.get(key)}, {}, {}, {key: ["age"]}]


def test_one_run_has_the_skill_that_its_comparison_gives(clinic):
    ledger = Ledger.load(clinic / "reports/provenance.json")
    facts, study = ledger.facts, ledger.studies[0]
    summary, leader = facts.table(study, "tries")[0], facts.table(study, "leader")[0]
    assert summary.get("winner") == leader.get("model")
    assert summary.get("tried") == leader.get("models")
    skill = facts[f"{study}.{leader.get('model')}.behind.skill"].value
    assert summary.get("skill") == pytest.approx(skill)
    assert "verdict" not in summary


def test_the_command_counts_unpublished_tries_without_the_data(released, tmp_path):
    run = list(tries_of(released))
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/provenance.json").write_text(released.text())
    later = swept(run[0], [0.01, 0.1, 10, 100, HOSTILE])
    reseeded = replace(swept(run[0], [7])[0], design="other folds")
    (tmp_path / "reports/tries.jsonl").write_bytes(as_text([*run, *later, reseeded]))
    project = Project(tmp_path)
    figures = json.loads(project.call("roughdx", "experiments", "--json"))[run[0].study]
    assert list(figures) == ["tried", "winner", "skill", "corrected", "low", "high"]
    assert figures["tried"] == len(run) + 5
    assert figures["low"] < figures["corrected"] < figures["skill"] < 1
    markdown = project.call("roughdx", "experiments", "--md")
    assert r".c=a\|b 'c' <b>@team</b>`" in markdown
    assert "@team" not in re.sub("`[^`]*`", "", markdown)
    assert "which the correction does not cover: 1." in markdown


def test_the_report_and_the_draft_own_up_to_a_sweep(clinic):
    ledger = Ledger.load(clinic / "reports/provenance.json")
    run = [replace(tried, external=("set",)) for tried in tries_of(ledger)]
    study, tries = run[0].study, [*run, *swept(run[0], [0.01, 0.1, 10, 100])]
    tables = {step: saved for step, saved in ledger.tables.items() if "count_tries" not in step}
    tables["sweep"] = [asdict(table) for table in count_tables(study, tries, run, "brier")]
    view = View(Page(facts := Facts(tables)), study)
    corrected = facts[f"{study}.tries.corrected"].text
    paper = re.sub("<[^>]+>", "", str(draft(view, drawn=False)))
    assert "made once" not in paper
    assert f"The best of the {len(tries)} model configurations" in paper
    assert f"or {corrected} (" in paper
    assert f"{len(tries)} tries were scored on the external set" in paper
    sections = {section.id: section for part in chapters(view).values() for section in part}
    assert corrected in sections[f"{study}-tries"].content
    chart = next(chart for chart in view.page.charts if "swept" in chart["description"])
    assert {"0.01", "0.1", "10", "100"} < {dot["value"] for dot in chart["datasets"]["marks0"]}
    assert f"only the tries of “{run[0].model}”" in re.sub(
        "<[^>]+>", "", str(sections[f"{study}-tries"].content)
    )
    method = facts[f"{study}.tries.method"].value
    assert method in unescape(paper)
    assert method in paper_files(replace(ledger, tables=tables))[f"{study}/methods.txt"]


def test_the_methods_claim_no_stricter_test_where_there_was_one_rival(released):
    start = next(iter(tries_of(released)))
    later = swept(start, [10])[0]
    brier = later.scores["brier"]
    halved = {key: [score / 2 for score in brier[key]] for key in ("folds", "repeats")}
    tries = [start, replace(later, scores={"brier": brier | halved})]
    facts = Facts(
        {"sweep": [asdict(table) for table in count_tables(start.study, tries, [start], "brier")]}
    )
    method = facts[f"{start.study}.tries.method"].value
    assert "Bonferroni" in method
    assert "stricter" not in method
    assert re.fullmatch(r"\+\d+\.\d\d", facts[f"{start.study}.tries.gain"].text)
