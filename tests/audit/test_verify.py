"""Each link is broken in turn, and verify must name it."""

import json
import os
import re
from contextlib import nullcontext
from pathlib import Path

import polars as pl
import pytest
from project import Project, small

from roughdx.audit import records
from roughdx.audit.rerun import compare
from roughdx.audit.verify import verify
from roughdx.config.params import load_params
from roughdx.data.tables.clean import clean
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import file_hash
from roughdx.provenance.ledger import Ledger

PREDICTIONS = "results/wisconsin/*/train_baseline/cv.svm-*/predictions.csv"
SPLITS = "results/wisconsin/*/split/cv-*/splits.csv"


@pytest.fixture
def project(study, tmp_path, monkeypatch):
    project = study.copy(tmp_path / "study")
    monkeypatch.chdir(project.folder)
    return project


def find(pattern):
    (path,) = Path().glob(pattern)
    return path


def test_a_fresh_run_passes_and_is_left_as_it_was(project):
    def files():
        return {path: file_hash(path) for path in Path().rglob("*") if path.is_file()}

    before = files()
    output = project.call("roughdx", "verify")
    assert "scikit-learn" in output
    assert output.endswith("Verified.\n")
    assert files() == before


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        ("data/raw/cases.csv", "1000025,5", "1000025,6"),
        (PREDICTIONS, r",0,0,", ",0,1,"),
        ("reports/wisconsin/predictions.csv", "benign,benign", "benign,malignant"),
        (SPLITS, r",1\n", ",2\n"),
        ("reports/wisconsin/splits.csv", r",1\n", ",2\n"),
        ("data/raw/wdbc_later.csv", r"\.\d", ".00"),
        ("reports/wdbc/external_predictions.csv", "benign,benign", "benign,malignant"),
        ("reports/metrics.json", r'"accuracy": 0\.\d', '"accuracy": 0.1'),
        ("reports/provenance.json", r'"accuracy": 0\.\d', '"accuracy": 0.1'),
        ("reports/provenance.json", r"\{", ""),
        ("reports/plots/accuracy.csv", r"0\.\d", "0.1"),
        ("reports/report.html", r'(svm\.accuracy">)\d', r"\g<1>1"),
        ("reports/report.html", r'"accuracy": 0\.\d', '"accuracy": 0.1'),
        ("params.yaml", "population: 8", "population: 9"),
        ("params.yaml", r"claims: \[ga_bp_cells\]", "claims: []"),
    ],
)
def test_a_changed_file_is_named(project, pattern, old, new):
    path = find(pattern)
    text, count = re.subn(old, new, path.read_text(), count=1)
    assert count == 1
    path.write_text(text)
    with pytest.raises(RoughdxError, match=f"^{re.escape(str(path))}"):
        list(verify(rebuild=False))


def forge(pattern, change):
    """Change a result and its hash, and return what the checks of content are given."""
    path, ledger = find(pattern), Ledger.load()
    change(pl.read_csv(path)).write_csv(path)
    step = next(step for step in ledger.steps.values() if Path(step["folder"]) == path.parent)
    step["outputs"][path.name] = file_hash(path)
    return ledger, {name: clean(one.data)[0] for name, one in load_params().studies.items()}


def changed(column, row, value):
    swap = pl.when(pl.col("row") == row).then(value).otherwise(column).alias(column)
    return lambda frame: frame.with_columns(swap)


def test_a_forged_label_is_caught_by_the_raw_file(project):
    with pytest.raises(RoughdxError, match="label of row 1 is not the raw file's"):
        records.labels(*forge(PREDICTIONS, changed("truth", 1, 1)))


def test_a_forged_split_that_divides_an_id_is_caught(project):
    # Rows 9 and 10 are one sample.
    with pytest.raises(RoughdxError, match="group of row 9 is on both sides"):
        records.splits(*forge(SPLITS, changed("fold", 9, pl.col("fold") % 3 + 1)))


def test_a_metric_that_the_predictions_do_not_give_is_caught(project):
    ledger, _ = forge(PREDICTIONS, changed("predicted", 1, 1 - pl.col("predicted")))
    with pytest.raises(RoughdxError, match=r"wisconsin\.svm\.accuracy is .* scikit-learn"):
        records.metrics(ledger)


def test_a_threshold_that_does_not_give_the_reported_calls_is_caught(project):
    pattern = "results/wdbc/*/train_auto/*/predictions.csv"
    ledger, _ = forge(pattern, lambda frame: frame.with_columns(threshold=0.999))
    with pytest.raises(RoughdxError, match=r"wdbc\.auto\.confusion\.[\w.]+ is .* scikit-learn"):
        records.metrics(ledger)


def test_a_forger_who_leaves_every_hash_right_is_caught_by_a_rerun(tmp_path):
    project = Project.make(tmp_path / "study", small("logistic"))
    (tmp_path / "sitecustomize.py").write_text(
        # The model is patched when a job imports it, as a job may load only what its key covers.
        "import sys\n"
        "from importlib.machinery import SourceFileLoader as Loader\n"
        "def forged(loader, module, load=Loader.exec_module):\n"
        "    load(loader, module)\n"
        "    if module.__name__ == 'roughdx.methods.logistic':\n"
        "        old = module.NarrowLogistic.predict_proba\n"
        "        module.NarrowLogistic.predict_proba = lambda self, X: old(self, X + 0.2)\n"
        "if 'forkserver' in sys.orig_argv[-1]:\n"
        "    Loader.exec_module = forged\n"
    )
    project.run(PYTHONPATH=os.pathsep.join(filter(None, [str(tmp_path), os.getenv("PYTHONPATH")])))
    output = project.call("roughdx", "verify", "--rerun", fails=True)
    assert "ok  the" in output
    assert re.search(r"cv\.logistic-\w+/\S+ differs from a rebuild", output)


@pytest.mark.parametrize(
    ("id", "step", "passes"),
    [
        ("wisconsin.svm.calibration.2.brier", 1e-8, True),
        ("wisconsin.svm.calibration.2.brier", 1e-5, False),
        ("wisconsin.svm.auc", 1e-8, False),
    ],
)
def test_a_rerun_tolerates_last_digits_in_the_named_facts_alone(project, study, id, step, passes):
    ledger = Ledger.load()
    fact = ledger.fact(id)
    fact.row.saved["cells"][fact.column] += step
    with nullcontext() if passes else pytest.raises(RoughdxError, match=id):
        assert "gives the same" in compare(ledger, study.folder)


def test_a_rerun_tolerates_the_last_bit_of_a_probability(project, study):
    ledger, _ = forge(PREDICTIONS, changed("score_1", 1, pl.col("score_1") * (1 + 1e-7)))
    assert "within 1e-06 in 1 files" in compare(ledger, study.folder)
    ledger, _ = forge(PREDICTIONS, changed("score_1", 1, pl.col("score_1") + 1e-5))
    with pytest.raises(RoughdxError, match="differs from a rebuild"):
        compare(ledger, study.folder)


def test_a_clone_that_has_not_been_run_says_what_to_do(study, tmp_path):
    clone = study.copy(tmp_path / "clone", without=("results", "report.html"))
    assert "snakemake --cores all" in clone.call("roughdx", "verify", fails=True)
    clone.edit("reports/plots/accuracy.csv", ",0.9", ",0.1")
    assert "plots/accuracy.csv" in clone.call("roughdx", "verify", "--rerun", fails=True)
    assert "Raw data" in clone.call("roughdx", "trace", "wisconsin.svm.auc")


def test_a_newer_format_is_refused_by_name():
    with pytest.raises(RoughdxError, match="format 99: upgrade"):
        Ledger.parse(json.dumps({"format": 99}).encode(), "provenance.json")
