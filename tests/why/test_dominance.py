"""The first screen names a column that gives most of a model's skill."""

import re

import numpy as np
import polars as pl
import pytest
from project import Project
from studies import made_up, settings_of

from roughdx.analyses.explain.dominance import dominance_table
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.permutation_importance import PermutationImportance
from roughdx.evaluation.splits import cross_validation, each_split


def dominant(weights):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, len(weights)))
    cases = made_up(X, 1 * (X @ weights > rng.logistic(size=len(X))))
    permutations, folds, errors = PermutationImportance.of(cases, 1), [], []
    for split in each_split(cross_validation(cases, 5, 1, seed=1), cases):
        model = fit_split(settings_of("logistic").build(cases, "x"), cases, split)
        folds.append(permutations.losses(model, np.arange(len(weights)), cases, split))
        errors.extend(model.predict_proba(X[split.test])[:, 1] - cases.y[split.test])
    briers = {"logistic": np.mean(np.square(errors)), "no_skill": cases.y.var()}
    table = dominance_table(
        "s", cases.features, {"logistic": permutations.gathered(folds, 1)}, briers
    )
    return [
        (cases.features.index(row["cells"]["attribute"]), row["cells"]["share"])
        for row in table.rows
    ]


@pytest.mark.parametrize("weights", [(0, 1.5, 0, 0), (0.3, 1, 0.3, 0.3)])
def test_the_share_is_that_of_the_variance_of_the_true_odds(weights):
    share = weights[1] ** 2 / np.square(weights).sum()
    assert dominant(weights) == [(1, pytest.approx(share, abs=0.12))]


@pytest.mark.parametrize("weights", [(1, 1, 1, 0), (0, 0, 0, 0), (2,)])
def test_shared_skill_no_skill_and_a_lone_attribute_are_not_named(weights):
    assert dominant(weights) == []


def test_the_first_screen_names_the_column_the_kept_time_and_the_copies(tmp_path):
    rng = np.random.default_rng(0)
    ill = rng.random(240) < 0.4
    columns = {
        "troponin": rng.normal(10 + 1.6 * ill).round(2),
        "age": rng.normal(60, 12, 240).round(),
        "followup_days": rng.integers(10, 2000, 240),
        "dx": np.where(ill, "ill", "well"),
    }
    pl.DataFrame(columns)[np.r_[0:240, 0:30]].write_csv(tmp_path / "cases.csv")
    start = ("roughdx", "init", "s", "--data", "cases.csv", "--label", "dx", "--positive", "ill")
    Project(tmp_path).call(*start, "--keep", "followup_days")
    project = Project(tmp_path / "s")
    project.edit("params.yaml", "folds: 10\n  repeats: 5", "folds: 5\n  repeats: 1")
    settings = (project / "params.yaml").read_text().partition("    models: [")[0]
    (project / "params.yaml").write_text(settings + "    models: [logistic]\n")
    project.run()
    page = (project / "reports/report.html").read_text()
    doubts = re.sub("<.*?>", "", page.partition('<ul class="doubts">')[2].partition("</ul>")[0])
    assert "One column, troponin, gives most of the skill" in doubts
    assert "followup_days looks like a follow-up time, and is kept on request" in doubts
    assert "30 cases are copies of other cases" in doubts
