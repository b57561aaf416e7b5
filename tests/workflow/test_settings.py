"""One run with settings that no other run gives, and the effect of each."""

import json

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from conftest import made_once
from pages import opened, visit
from PIL import Image
from project import Project
from studies import fit_splits

from roughdx.config.params import check_params
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.splits import each_split
from roughdx.provenance.ledger import Ledger

SHARED = {
    "network": {"hidden": 3, "epochs": 20, "learning_rate": 0.2, "momentum": 0.5}
    | {"weight_decay": 0.01},
    "ga": {"population": 12, "generations": 6, "crossover": 0.5, "mutation": 0.3, "elite": 4},
    "tuning": {"folds": 2, "score": "accuracy"},
}
MODELS = {
    "ga_bp": {"seed": 5, "trainer": "adaptive"},
    "binary_ga_bp": {"bits": 4},
    "rule_network": {"pruning": "none", "discretisation": "equal_frequency", "bins": 3},
    "rough_neuron": {"links": "inhibitory", "ranges": {"low": "high"}},
    "hidden_reduct": {"retrain": 3, "bins": 2},
    "svm": {"c": 5, "width": 3},
    "logistic": {"c": [0.01, 0.1, 1, 10], "splines": {"low": [-1, 0, 1]}},
    "points": {"conditions": 2, "points": 2},
    "naive_bayes": {"inputs": "reduct", "bins": 9, "search_population": 2, "search_generations": 1},
    "random_forest": {"trees": 7, "leaf": 9, "inputs": "reduct"}
    | {"search": "greedy", "discretisation": "none"},
    "binned_bayes": {"levels": 3, "pseudocount": 4},
    "boosting": {"rounds": 8, "shrinkage": 0.4, "depth": 2, "leaf": 20, "levels": 5, "sample": 0.5},
}
SAVED = {"encoding": "cp1251", "delimiter": "~", "decimal": ",", "header": 2}
COLUMNS = ["проба", "тромбоциты", "sodium", "stage", "visit_date", "chemo", "room", "side", "dx"]
READING = {
    "label": "dx",
    "positive": "ill",
    "classes": {"здоров": "well", "рак": "ill", "саркома": "ill"},
    "id": "проба",
    "id_pattern": r"^(\w+)/",
    "missing": {"*": ["нет"], "sodium": [0]},
    "categorical": ["stage"],
    "numeric": ["visit_date"],
    "keep": ["chemo"],
    "ignore": ["room"],
}
EXPERIMENTS = {
    "holdout": {"test_share": 0.5, "repeats": 2, "models": ["svm"]},
    "learning_curve": {"models": ["svm"], "features": {"ends": ["low", "high"]}}
    | {"pool": 80, "test": 30, "step": 20, "draws": 2},
    "ranking": {"models": ["svm"], "rankings": ["fisher"], "components": 2, "repeats": 2},
    "networks": {"baseline": "ga_bp"},
}


def params():
    tuned = {"data": {"path": "data/raw/tuned.csv", "label": "dx", "positive": "ill"}}
    cheap = {"models": ["plain"]}
    later = {"label": "outcome", "id": "sample"}
    studies = {
        "tuned": tuned | {"models": list(MODELS)} | EXPERIMENTS,
        "text": cheap
        | {"data": {"path": "data/raw/text.txt"} | SAVED | READING}
        | {"external": {"path": "data/raw/book.xlsx", "sheet": "later", "header": 2} | later}
        | {"title": "Sarcoma in the north", "show_levels": False, "expected_r2": 0.2},
        "book": cheap
        | {"data": {"path": "data/raw/book.xlsx", "sheet": 1} | READING}
        | {
            "external": {"path": "data/raw/bare.txt", "columns": COLUMNS}
            | SAVED
            | {"header": False}
        },
        "cells": cheap | {"data": {"path": "data/raw/cells", "positive": "ill", "masks": False}},
        "off": {"enabled": False, "data": {"path": "data/raw/absent.csv", "label": "dx"}},
    }
    studies["long"] = {"data": tuned["data"] | {"path": "data/raw/long.csv"}}
    studies["long"]["models"] = ["plain", "naive_bayes"]
    studies["cells"]["data"]["id_pattern"] = r"^slide(\d+)-"
    models = {name: {"kind": name} | settings for name, settings in MODELS.items()}
    made = {"evaluation": {"folds": 3, "repeats": 2, "primary": "auc"}, **SHARED}
    made |= {"models": models | {"plain": {"kind": "logistic"}}, "studies": studies}
    return json.loads(json.dumps(made))


def measurements():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 8)).round(2)
    X[:, 1] = X[:, 0] + np.abs(X[:, 1])
    ill = X[:, 0] + X[:, 2] * X[:, 3] + X[:, 4] + rng.normal(size=150) > 0
    table = pl.DataFrame(X, ["low", "high", *"abcdef"])
    return table.with_columns(dx=np.where(ill, "ill", "well"))


def samples(seed):
    """Two from each of 50 patients. The first six have no sodium, marked in two ways."""
    rng = np.random.default_rng(seed)
    for row in range(100):
        dx = ["здоров", "рак", "здоров", "саркома"][row // 2 % 4]
        sodium = ["нет", 0][row % 2] if row < 6 else int(rng.integers(130, 150))
        numbers = [int(rng.integers(100, 400)) * 1000 + 125, sodium, int(rng.integers(1, 4))]
        numbers += [int(rng.integers(44000, 45000)), int(dx != "здоров"), int(rng.integers(9))]
        yield [f"P{seed}x{row // 2}/{row}", *numbers, str(rng.choice(["левый", "правый"])), dx]


def write_text(path, top, rows):
    lines = [*top, *([name, f"{count:,}".replace(",", "."), *rest] for name, count, *rest in rows)]
    path.write_text("".join("~".join(map(str, line)) + "\n" for line in lines), "cp1251")


def draw_slides(folder):
    """Each slide has both classes, and each mask is too small for its image."""
    rng, distance = np.random.default_rng(0), np.hypot(*np.mgrid[-32:32, -32:32])
    for name, radius in (("ill", 12), ("well", 6)):
        (folder / name).mkdir(parents=True)
        for cell in range(9):
            grey = np.select([distance < radius + cell / 4, distance < 25], [60, 160], 235)
            stem = folder / name / f"slide{cell // 3}-{cell}"
            Image.fromarray(rng.normal(grey, 3).astype(np.uint8)).save(f"{stem}.png")
            Image.new("L", (4, 4)).save(f"{stem}_mask.png")


def make(folder):
    project = Project.make(folder, params())
    raw = project / "data/raw"
    measurements().write_csv(raw / "tuned.csv")
    awkward = {"low": "w" * 400, "c": "__proto__"}
    measurements().select("low", "c", "dx").rename(awkward).write_csv(raw / "long.csv")
    write_text(raw / "text.txt", [COLUMNS[::-1], COLUMNS], samples(1))
    write_text(raw / "bare.txt", [], samples(2))
    with xlsxwriter.Workbook(raw / "book.xlsx") as book:
        renamed = ["sample", *COLUMNS[1:-1], "outcome"]
        sheets = {"first": [COLUMNS, *samples(3)], "later": [COLUMNS, renamed, *samples(4)][:82]}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    draw_slides(raw / "cells")
    project.run()


@pytest.fixture(scope="module")
def project(tmp_path_factory, worker_id):
    return Project(made_once("settings", make, tmp_path_factory, worker_id))


@pytest.fixture(scope="module")
def facts(project):
    loaded = Ledger.load(project / "reports/provenance.json").facts
    return {name: fact.value for name, fact in loaded.items()}


def cases_of(project, study):
    (folder,) = (project / "results" / study).glob("*/clean/all*")
    return Cases.load(folder)


def refitted(project, given, model):
    """The risks that these settings give on the run's own splits, in the order of its file."""
    study, cases = check_params(given).study("tuned"), cases_of(project, "tuned")
    training = study.training(study.models[model]).value
    splits = each_split(pl.read_csv(project / "reports/tuned/splits.csv"), cases)
    made, _ = fit_splits(lambda split: training.build(cases, split), cases, splits)
    return made.frame.sort("repeat", "row")["score_1"].to_list()


def published(project, model):
    made = pl.read_csv(project / "reports/tuned/predictions.csv").filter(model=model)
    return made.sort("repeat", "row")["score_ill"].to_list()


@pytest.mark.parametrize("model", MODELS)
def test_each_setting_of_a_model_changes_its_published_risks(project, model):
    risks = published(project, model)
    assert refitted(project, params(), model) == risks
    for key in MODELS[model].keys() - {"inputs"}:
        without = params()
        del without["models"][model][key]
        assert refitted(project, without, model) != risks, key


@pytest.mark.parametrize(
    ("section", "model"), [("network", "binary_ga_bp"), ("ga", "ga_bp"), ("tuning", "logistic")]
)
def test_each_shared_setting_changes_the_published_risks(project, section, model):
    for key in SHARED[section]:
        without = params()
        del without[section][key]
        assert refitted(project, without, model) != published(project, model), key


@pytest.mark.parametrize(("study", "seed", "later"), [("text", 1, 80), ("book", 3, 100)])
def test_a_table_and_its_external_set_are_read_as_the_settings_say(project, study, seed, later):
    cases, rows = cases_of(project, study), list(samples(seed))
    assert cases.features == ["тромбоциты", "sodium", "stage", "visit_date", "chemo", "side"]
    assert cases.levels[2:4] == [["1", "2", "3"], None]
    assert cases.X[:, 0].tolist() == [row[1] for row in rows]
    assert np.flatnonzero(np.isnan(cases.X[:, 1])).tolist() == list(range(6))
    assert cases.y.tolist() == [row[-1] != "здоров" for row in rows]
    assert cases.groups.tolist() == [row // 2 for row in range(100)]
    tested = pl.read_csv(project / f"reports/{study}/external_predictions.csv")
    assert tested["row"].n_unique() == later
    assert project.metrics()[study]["plain"]["external"]["auc"] == 1


def test_the_settings_of_a_study_reach_its_report(project, facts):
    assert "off" not in project.metrics()
    assert "Sarcoma in the north" in (project / "reports/report.html").read_text()
    assert facts["tuned.leader.metric"] == "auc"
    assert facts["text.data.size.r2"] == 0.2 != facts["book.data.size.r2"]
    naming = {name.partition(".")[0] for name, value in facts.items() if "правый" in str(value)}
    assert naming == {"book"}


def test_the_settings_of_the_experiments(facts):
    assert (facts["tuned.design.holdout.tested"], facts["tuned.design.holdout.repeats"]) == (76, 2)
    curve = "tuned.learning.svm.ends."
    assert (facts[curve + "attributes"], facts[curve + "order"]) == (2, "at random")
    assert [facts[f"{curve}{size}.predictions"] for size in (20, 40, 60, 80)] == [2 * 30] * 4
    assert facts["tuned.ranking.svm.fisher.2.predictions"] == 2 * 150
    assert not {"tuned.ranking.svm.fisher.3.size", "tuned.ranking.svm.auc.size"} & facts.keys()
    assert facts["tuned.networks.rule_network.against.baseline"] == "ga_bp"


def test_each_slide_is_a_fold_and_masks_are_left_unused(project):
    images = pl.read_csv(project / "reports/cells/images.csv")
    assert images["outline"].to_list() == ["automatic"] * 18
    dealt = pl.read_csv(project / "reports/cells/splits.csv").join(images, "row")
    folds = dealt.group_by("repeat", "fold").agg(
        slides=pl.col("image").str.extract(r"slide(\d)").n_unique(), cells=pl.len()
    )
    assert folds["slides", "cells"].rows() == [(1, 6)] * 6


def test_verify_agrees_with_all_of_it(project):
    assert "have the raw file's" in project.call("roughdx", "verify")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_long_name_widens_no_page_and_no_table(browser, project, width):
    page = opened(browser, project, width)
    visit(page, "long")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    tables = page.locator("#long table:visible").all()
    assert max(table.bounding_box()["width"] for table in tables) < 1500
    assert page.faults == []
    calculator = opened(browser, project, width, file="long/calculator.html")
    assert calculator.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"site": "nosuch"}, "site: data/raw/tuned.csv has no column 'nosuch'"),
        ({"site": "DX"}, "site: 'dx' is the label"),
        ({"subgroups": ["a", "dx"]}, "subgroups: 'dx' is the label"),
    ],
)
def test_a_wrong_column_is_blamed_on_its_own_key(tmp_path, asked, message):
    given = params()
    given["studies"] = {"s": {"data": given["studies"]["tuned"]["data"]} | asked}
    project = Project.make(tmp_path, given)
    measurements().write_csv(project / "data/raw/tuned.csv")
    assert message in project.run("--dry-run", fails=True)


def test_levels_are_named_unless_the_study_hides_them(project):
    facts = Ledger.load(project / "reports/provenance.json").facts
    for study, names in (("book", {"левый", "правый"}), ("text", {"level 1", "level 2"})):
        rows = facts.table(study, "cohort", attribute="side")
        assert {row.get("level") for row in rows} - {None} == names
