"""Every output tells one decision: the same model, threshold, counts and cautions."""

import json
import re
import shutil
from html import unescape

import docx
import numpy as np
import openpyxl
import polars as pl
import pytest
from conftest import made_once
from pages import opened
from project import Project
from scipy.special import expit

from roughdx.analyses.subgroups import is_clearly_below
from roughdx.evaluation.influence import Figure
from roughdx.provenance.ledger import Ledger
from roughdx.report.paper.rounding import DraftPage

# What each study's table was made to show: its recommended model, and the cautions it must raise.
EXPECTED = {
    "screened": ("logistic", {"subgroup", "unlabelled", "reference_filled", "no_external"}),
    "plain": ("logistic", {"misses_most", "no_external"}),
    "noise": (None, {"none_recommended", "misses_most", "no_external"}),
    "moved": ("logistic", {"external_failed", "gain_unconfirmed", "external_calibration"}),
}
PLANTED = set().union(*(kinds for _, kinds in EXPECTED.values()))


def table(seed, strength, rows=500, start=-0.8, for_men=1.0):
    """`old` is a weak copy of `marker`. In men the marker counts `for_men` times as much."""
    rng = np.random.default_rng(seed)
    marker, age = rng.normal(size=(2, rows))
    sex = rng.choice(["f", "m"], rows, p=[0.75, 0.25])
    odds = start + strength * (marker + 0.5 * age) * np.where(sex == "m", for_men, 1)
    columns = {"marker": marker, "age": age, "old": marker + rng.normal(0, 2, rows)}
    outcome = np.where(rng.random(rows) < expit(odds), "ill", "well")
    rounded = {name: values.round(3) for name, values in columns.items()}
    return pl.DataFrame(rounded | {"sex": sex, "dx": outcome})


def make(folder):
    screened = table(0, 2.5, 700, for_men=0)
    tables = {
        "screened": screened.with_columns(
            screened["dx"].scatter(range(0, 700, 5), None),
            screened["old"].scatter(range(1, 700, 4), None),
        ),
        "plain": table(1, 1.2, 800, start=-2.6),
        "noise": table(2, 0, start=-1.5),
        "moved": table(3, 2),
        "elsewhere": table(4, 0, 200),
    }
    data = {"label": "dx", "positive": "ill"}
    studies = {
        name: {"data": data | {"path": f"data/raw/{name}.csv"}, "models": ["logistic", "points"]}
        for name in EXPECTED
    }
    compared = {"models": ["logistic", "current"], "reference": "current"}
    compared["threshold"] = {"sensitivity": 0.9}
    studies["screened"] |= compared | {"subgroups": ["sex"]}
    studies["moved"] |= compared | {"external": {"path": "data/raw/elsewhere.csv"}}
    models = {name: {"kind": name} for name in ("logistic", "points")}
    models["current"] = {"kind": "score", "column": "old"}
    # A reference that nothing can beat, under a name that cannot start a sentence.
    tables["kept"] = table(5, 2, 300).with_columns(usual=pl.col("marker") + pl.col("age") / 2)
    models["usual"] = {"kind": "score", "column": "usual"}
    studies["kept"] = {"data": data | {"path": "data/raw/kept.csv"}, "reference": "usual"}
    studies["kept"]["models"] = ["logistic", "usual"]
    design = {"evaluation": {"folds": 4, "repeats": 2}, "tuning": {"folds": 3}}
    project = Project.make(folder, design | {"models": models, "studies": studies})
    for name, frame in tables.items():
        frame.write_csv(project / f"data/raw/{name}.csv")
    (project / "terminal.txt").write_text(project.run())


@pytest.fixture(scope="module")
def project(tmp_path_factory, worker_id):
    return Project(made_once("decisions", make, tmp_path_factory, worker_id))


@pytest.fixture(scope="module")
def facts(project):
    return Ledger.load(project / "reports/provenance.json").facts


def words(text):
    return " ".join(text.split())


def predict(project, study, *options, **keywords):
    command = ("roughdx", "predict", f"data/raw/{study}.csv", "--study", study)
    return project.call(*command, *options, **keywords)


def counted(project, study, model):
    """The misses in words, from the predictions file alone."""
    ill = pl.read_csv(project / f"reports/{study}/predictions.csv", infer_schema_length=None)
    ill = ill.filter(model=model, truth="ill")
    cut = ill["threshold"] if "threshold" in ill.columns else 0.5
    return f"misses {int((ill['score_ill'] < cut).sum() / 2 + 0.5)} of {len(ill) // 2} “ill” cases"


@pytest.mark.parametrize("study", EXPECTED)
def test_every_output_tells_the_same_decision(project, facts, browser, study, tmp_path):
    recommended, kinds = EXPECTED[study]
    assert facts.table(study, "leader")[0].get("recommended") == recommended
    model = facts[f"{study}.leader.{'recommended' if recommended else 'model'}"]
    cautions = facts.table(study, "cautions", model=model.value)
    assert {row["kind"].value for row in cautions} & PLANTED == kinds
    texts, briefs = ([facts.spelt(row[key]) for row in cautions] for key in ("text", "brief"))

    asked = () if recommended else ("--model", model.value)
    message = predict(project, study, *asked, "-o", tmp_path / "out.csv")
    predicted = pl.read_csv(tmp_path / "out.csv")
    report = opened(browser, project, anchor=f"#{study}")
    draft = [
        line.text for line in docx.Document(project / f"reports/{study}/paper.docx").paragraphs
    ]
    book = openpyxl.load_workbook(project / f"reports/{study}/calculator.xlsx")
    calculator = opened(browser, project, 390, file=f"{study}/calculator.html")
    terminal = re.search(rf"(?m)^{study}: .*\n(  .*\n)+", (project / "terminal.txt").read_text())
    outputs = {
        "terminal": terminal[0],
        "summary": report.inner_text(f"#{study} .summary"),
        "predict": message.replace(f"Model {model.value} ", f"{model.text} "),
        "page": calculator.inner_text("main"),
        "workbook": " ".join(filter(None, (row[0] for row in book["About"].values))),
    }
    said = [model.text, counted(project, study, model.value), *texts]
    has_threshold = study in ("screened", "moved")
    assert ("threshold" in predicted) == has_threshold
    threshold = predicted["threshold"][0] if has_threshold else 0.5
    said.append(f"a risk of {100 * threshold:.3g}%" if has_threshold else "a risk of one half")
    for name, output in outputs.items():
        assert [part for part in said if words(part) not in words(output)] == [], name
    # The abstract tells the same in the past tense, and by its own rounding.
    abstract = words(" ".join(draft[draft.index("Abstract") : draft.index("Introduction")]))
    page = DraftPage(facts)
    limitations = [
        "".join(
            part if isinstance(part, str) else page.text(part)
            for part in facts.parts(row["limitation"])
        )
        for row in cautions
    ]
    told = [model.text, said[1].replace("misses", "missed"), said[-1], *limitations]
    assert [part for part in told if words(part) not in abstract] == []
    assert ("and was recommended" in abstract) == bool(recommended)
    assert "calibration slope" in abstract
    assert ("The reference, current, had an AUC" in abstract) == has_threshold
    assert set(predicted["model"]) == {model.value}
    called = predicted.drop_nulls("predicted")
    assert ((called["predicted"] == "ill") == (called["probability_ill"] >= threshold)).all()

    assert calculator.locator("#cautions li").all_inner_texts() == texts
    for field in calculator.locator("#fields input").all():
        field.fill("1")
    result, sheet = calculator.inner_text("output"), book["Patients"]
    assert "Risk of ill" in result and all(brief in result for brief in briefs)
    assert (f"threshold of {100 * threshold:.3g}%" in result) == has_threshold
    assert all(text in sheet["A1"].value for text in texts)
    assert sheet["B3"].value == model.text
    beside = next(row[0] for row in sheet.values if row[0].startswith("Cautions"))
    assert all(brief in beside for brief in briefs)
    whole = words(report.text_content(f"#{study}"))
    assert "For the clinic" not in whole  # Each of these studies has a grave caution.
    assert ("do not use these on patients" in whole) == (recommended is None)
    assert ("the external set does not bear it out" in whole) == (study == "moved")
    assert report.faults == calculator.faults == []


def test_the_draft_of_a_recommended_reference_gives_its_rivals_gain_and_equation(project, facts):
    assert facts["kept.leader.recommended"].value == "usual"
    text = words(
        " ".join(p.text for p in docx.Document(project / "reports/kept/paper.docx").paragraphs)
    )
    gain = DraftPage(facts).text(facts["kept.logistic.gain.adjusted"])
    assert f"Logistic regression, had a gain over it in Brier score of {gain} (" in text
    assert "equation of Logistic regression, which was not the recommended model" in text
    assert ". The model usual " in text and ". usual " not in text


def test_predict_refuses_to_choose_where_none_is_recommended(project):
    assert "name one with --model: logistic, points" in predict(project, "noise", fails=True)


def test_another_model_has_its_own_cautions(project, browser, tmp_path):
    caution = "This is not the recommended model, which is Logistic regression."
    assert caution in predict(project, "plain", "--model", "points", "-o", tmp_path / "out.csv")
    assert set(pl.read_csv(tmp_path / "out.csv")["model"]) == {"points"}
    page = opened(browser, project, file="plain/calculator.html")
    assert caution not in page.inner_text("#cautions")
    page.select_option("#model", label="Point score")
    assert caution in page.inner_text("#cautions")


def test_the_cautions_name_what_was_planted(project):
    page = (project / "reports/report.html").read_text()
    text = unescape(re.sub("<.*?>", "", page.partition("<main>")[2].partition("</main>")[0]))
    assert "It does clearly worse where sex is m: its AUC" in text and "where sex is f" not in text
    assert re.search(r"Its gain in Brier score over no skill is \S+ \(−0\.\d+ to 0\.\d+\)", text)
    assert "140 of 700 records had no label" in text
    assert "lacked a value in 140 of 560 cases" in text
    assert re.search(r"does not confirm its gain.*there is −0\.\d+ \(−0\.\d+ to −?0\.\d+\)", text)


def test_a_models_file_is_cautioned_by_the_report_of_its_own_run(project, tmp_path):
    command = ("roughdx", "predict", project / "data/raw/noise.csv", "--model")
    assert "none is recommended" in project.call(*command, "models/noise/points.onnx")
    shutil.copy(project / "models/noise/points.onnx", tmp_path / "renamed.onnx")
    said = Project(tmp_path).call(*command, "renamed.onnx", "-o", "out.csv")
    assert "does not say whether it is recommended" in said
    assert set(pl.read_csv(tmp_path / "out.csv")["model"]) == {"points"}


def test_predict_works_on_provenance_that_has_no_decision(project, tmp_path):
    older = project.copy(tmp_path / "s")
    saved = json.loads((older / "reports/provenance.json").read_text())
    for part in ("steps", "tables"):
        saved[part] = {id: value for id, value in saved[part].items() if "/decide/" not in id}
    (older / "reports/provenance.json").write_text(json.dumps(saved))
    said = predict(older, "plain")
    assert "Model logistic of study plain, the recommended one" in said
    assert "an earlier release ran this study" in said


def test_a_group_is_worse_only_beyond_the_allowance_for_their_number():
    group, others = Figure(0.7, 0.6, 0.8), Figure(0.81, 0.78, 0.84)
    assert is_clearly_below(group, others, tests=2)
    assert not is_clearly_below(group, others, tests=10)
    assert not is_clearly_below(others, group, tests=1)


def test_the_external_sentence_answers_the_internal_figures(project):
    facts = Ledger.load(project / "reports/provenance.json").facts
    for model in ("logistic", "current"):
        (use,) = facts.table("moved", "model_use", model=model)
        (line,) = facts.table("moved", "external_calibration", model=model)
        (calls,) = facts.table("moved", "external_calls", model=model)
        text = use["external"].value
        assert f"slope {{{line['slope'].id}}}" in text
        assert f"observed/expected {{{line['observed_expected'].id}}}" in text
        promised = "would clear" in use["calls"].value
        assert (calls["benchmark_specificity"].id in text) == promised
