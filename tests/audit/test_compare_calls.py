"""`compare` after changes that leave the cross-validated risks as they were."""

import json

import pytest
from project import DEFAULTS, Project, small


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Its last commit is of a run with no threshold, and with all of the external set."""
    params = small("logistic", "naive_bayes")
    study = {"data": DEFAULTS["studies"]["wdbc"]["data"] | {"path": "data/raw/wdbc.csv"}}
    params["studies"] = {"wdbc": study | {"external": {"path": "data/raw/wdbc_later.csv"}}}
    made = Project.make(tmp_path_factory.mktemp("compared"), params)
    made.run()
    (made / ".gitignore").write_text("*\n!reports/\n!reports/provenance.json\n")
    made.commit()
    later = made / "data/raw/wdbc_later.csv"
    later.write_text("".join(later.read_text().splitlines(keepends=True)[:-20]))
    params["studies"]["wdbc"] |= {
        "threshold": {"sensitivity": 0.7, "models": ["logistic"]},
        "expected_r2": 0.3,
    }
    made.write_params(params)
    (made / ".git").rename(made / "git")  # So that the run does not hand the tables to DVC.
    made.run()
    (made / "git").rename(made / ".git")
    return made


@pytest.fixture(scope="module")
def compared(project):
    return json.loads(project.call("roughdx", "compare", "HEAD", "--json"))["wdbc"]


def test_moved_calls_are_not_equivalent(project, compared):
    logistic = compared["logistic"]
    assert (logistic["verdict"], logistic["difference"]) == ("unclear", 0)
    metrics = project.metrics()["wdbc"]["logistic"]
    rates = {"old": metrics["sensitivity"], "new": metrics["threshold"]["sensitivity"]}
    assert logistic["calls"]["sensitivity"] == rates


def test_a_new_external_set_and_a_setting_that_reaches_no_model_are_listed(compared):
    bayes = compared["naive_bayes"]
    assert bayes["verdict"] == "identical" and "external results differ" in bayes["reason"]
    assert [change["name"] for change in bayes["changes"]] == ["data/raw/wdbc_later.csv"]
    assert "studies.wdbc.expected_r2" in [change["name"] for change in bayes["other_changes"]]


@pytest.mark.parametrize("form", [[], ["--md"]])
def test_the_text_says_what_moved(project, compared, form):
    said, rates = project.call("roughdx", "compare", "HEAD", *form), compared["logistic"]["calls"]
    assert "Sensitivity {old:.1%} -> {new:.1%}".format(**rates["sensitivity"]) in said
    assert 'wdbc_later.csv" changed' in said and "expected_r2: null -> 0.3" in said
    assert "equivalent" not in said and "Nothing changed" not in said


def test_a_run_beside_itself_has_no_change(project):
    said = project.call("roughdx", "compare", "HEAD", "HEAD")
    assert "Nothing changed" in said and "->" not in said
