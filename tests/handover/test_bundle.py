import hashlib
import io
import json
import re
import shlex
import shutil
import zipfile
from contextlib import nullcontext

import pytest
from clinic_table import SECRETS, table
from project import ROOT, Project, small
from rocrate.rocrate import ROCrate

from roughdx.audit.bundle import checking, opening, settings
from roughdx.audit.bundle.manuscript import check_manuscripts
from roughdx.audit.bundle.opening import METADATA, Bundle
from roughdx.errors import RoughdxError
from roughdx.provenance.archives import zipped

LEDGER, METRICS, PAGE = (
    f"reports/{one}" for one in ("provenance.json", "metrics.json", "report.html")
)

DRAFT = "reports/clinic/paper.docx"


@pytest.fixture(scope="module")
def auditor(clinic, tmp_path_factory):
    """A folder with the bundle and the table, and nothing else."""
    folder = Project(tmp_path_factory.mktemp("auditor"))
    said = clinic.call("roughdx", "bundle", folder / "audit.zip")
    assert hashlib.sha256((folder / "audit.zip").read_bytes()).hexdigest() in said
    shutil.copy(clinic / "data/raw/cases.csv", folder / "cases.csv")
    return folder


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def forged(auditor, tmp_path, changes, rehash=False):
    """`changes` give a file's new bytes from its old. A careful forger also mends the crate."""
    files = contents(auditor / "audit.zip")
    for name, change in changes.items():
        old, files[name] = files.get(name, b""), change(files.get(name))
        assert files[name] != old
        if rehash:
            hashes = (hashlib.sha256(one).hexdigest().encode() for one in (old, files[name]))
            files[METADATA] = files[METADATA].replace(*hashes)
    (tmp_path / "forged.zip").write_bytes(zipped({k: v for k, v in files.items() if v is not None}))
    return tmp_path / "forged.zip"


def test_the_crate_loads_and_has_what_the_profile_requires(auditor):
    crate = ROCrate(auditor / "audit.zip")
    root, workflow = crate.root_dataset, crate.mainEntity
    assert "https://w3id.org/ro/wfrun/workflow/0.5" in [one.id for one in root["conformsTo"]]
    assert all(root[key] for key in ("name", "description", "datePublished", "license"))
    assert set(workflow.type) == {"File", "SoftwareSourceCode", "ComputationalWorkflow"}
    assert workflow["programmingLanguage"].name == "Snakemake"
    (action,) = crate.get_by_type("CreateAction")
    assert action["instrument"] is workflow and METRICS in [one.id for one in action["result"]]
    digest = hashlib.sha256((auditor / "cases.csv").read_bytes()).hexdigest()
    assert digest in [one.get("value") for one in action["object"]]
    assert {one.id for one in crate.data_entities} == contents(auditor / "audit.zip").keys() - {
        METADATA
    }
    assert re.search(rb"(?m)^snakemake==\d", contents(auditor / "audit.zip")["requirements.txt"])


def test_the_same_run_gives_the_same_bytes_and_a_stale_one_none(auditor, clinic, tmp_path):
    project = clinic.copy(tmp_path / "elsewhere")
    project.call("roughdx", "bundle", "again.zip")
    assert (project / "again.zip").read_bytes() == (auditor / "audit.zip").read_bytes()
    assert "--force" in project.call(
        "roughdx", "bundle", "again.zip", "--with-patient-data", fails=True
    )
    assert "PATIENT" in project.call("roughdx", "bundle", "all.zip", "--with-patient-data")
    names = {name.rpartition("/")[2] for name in contents(project / "all.zip")}
    assert {"cases.csv", "predictions.csv", "logistic.onnx"} < names
    assert "zip" not in project.call("git", "status", "--short")
    project.edit("params.yaml", "seed: 1", "seed: 2")
    assert "seed" in project.call("roughdx", "bundle", "stale.zip", fails=True)


def test_no_planted_id_or_rare_value_is_in_the_bundle_the_draft_or_git(auditor, clinic):
    assert all(one in (auditor / "cases.csv").read_text() for one in SECRETS)
    files = contents(auditor / "audit.zip") | contents(clinic / "reports/clinic/paper.docx")
    bundled = contents(io.BytesIO(files[DRAFT]))
    files |= {f"bundled {name}": content for name, content in bundled.items()}
    tracked = [*clinic.call("git", "ls-files").split(), "reports/clinic/table1.csv"]
    files |= {name: (clinic / name).read_bytes() for name in tracked}
    assert "requirements.txt" in tracked
    for name, content in files.items():
        assert not [
            one for one in [*SECRETS, "P1007", str(clinic.folder)] if one.encode() in content
        ], name


def test_the_guide_leads_from_the_zip_to_a_verified_number(auditor):
    guide = (
        (ROOT / "docs/auditing.md")
        .read_text()
        .partition("## With a bundle")[2]
        .partition("\n## ")[0]
    )
    commands = re.findall(r"(?m)^\$ (.*)", guide.replace("my_study", "clinic"))
    said = [auditor.call(*shlex.split(one)) for one in commands]
    alone, traced, rebuilt = (
        one for one, line in zip(said, commands, strict=True) if "roughdx" in line
    )
    assert "Not checked without the data" in alone and "Verified" not in alone
    assert "and its charts" in alone and "clinic.logistic.auc = 0." in traced
    assert "gives the same" in rebuilt and rebuilt.endswith("Verified.\n")


def without_sources(text):
    ledger = json.loads(text)
    for step in ledger["steps"].values():
        step["sources"] = {}
    return json.dumps(ledger).encode()


def test_a_report_that_cannot_be_drawn_again_is_said_to_be_unchecked(auditor, tmp_path):
    other = forged(
        auditor,
        tmp_path,
        {"requirements.txt": lambda old: old.replace(b"lxml==", b"lxml==0")},
        True,
    )
    said = auditor.call("roughdx", "verify", other)
    assert "Not checked without the recorded software" in said and "pip install -r" in said


def reworded(old, new):
    def change(content):
        parts = contents(io.BytesIO(content))
        return zipped(parts | {"word/document.xml": parts["word/document.xml"].replace(old, new)})

    return change


def test_a_bundle_of_other_code_needs_no_draft(auditor):
    bundle = Bundle.open(auditor / "audit.zip")
    del bundle.files[DRAFT]
    assert list(check_manuscripts(bundle, whole=False)) == []
    with pytest.raises(RoughdxError, match=r"paper\.docx is missing"):
        list(check_manuscripts(bundle, whole=True))


def auc_edited(text):
    return re.sub(rb'("id": "clinic.points", .*?"auc": 0\.)\d', rb"\g<1>1", text, count=1)


@pytest.mark.parametrize(
    ("changes", "rehash", "named"),
    [
        (
            {METRICS: lambda old: old.replace(b'"auc": 0.', b'"auc": 0.9', 1)},
            False,
            "metrics.json was changed.*\n.*clinic.logistic.auc",
        ),
        ({LEDGER: auc_edited}, True, "clinic.points.auc"),
        (
            {LEDGER: lambda old: old.replace(b'"distinct": 2', b'"distinct": 1')},
            True,
            "distinct|clean",
        ),
        (
            {PAGE: lambda old: old.replace(b'data.cases">280', b'data.cases">980')},
            True,
            "980 for clinic.data.cases",
        ),
        ({DRAFT: reworded(b">280<", b">980<")}, True, "paper.docx shows 980 for clinic"),
        ({DRAFT: reworded(b"We developed", b"We proved")}, True, "paper.docx has words"),
        ({DRAFT: lambda old: b"x"}, True, "not a Word file"),
        ({"reports/clinic/table1.csv": lambda old: old + b"1"}, True, "table1.csv has words"),
        ({PAGE: lambda old: None}, False, "report.html is missing"),
        ({"numpy.py": lambda old: b"raise SystemExit"}, False, "'numpy.py' was added"),
        ({"code/roughdx/errors.py": lambda old: old + b"#"}, True, "not the code"),
        ({"params.yaml": lambda old: old.replace(b"seed: 1", b"seed: 2")}, True, "seed is 2"),
        ({"params.yaml": lambda old: b"[]"}, True, "no models"),
        ({LEDGER: lambda old: old.replace(b'"outputs"', b'"o"')}, True, "damaged"),
        ({LEDGER: lambda old: old.replace(b'"sources"', b'"s"')}, True, "damaged"),
        ({LEDGER: without_sources}, True, "does not lead back"),
        ({METADATA: lambda old: b"{}"}, False, "not a bundle"),
        *(
            ({name: lambda old: b"x"}, False, "outside its folder")
            for name in ("../x", "/x", "a/../../x", "C:x", "..\\x")
        ),
    ],
)
def test_a_fault_is_caught_and_named(auditor, tmp_path, changes, rehash, named):
    with pytest.raises(RoughdxError, match=named):
        checking.self_checks(Bundle.open(forged(auditor, tmp_path, changes, rehash)))


def test_another_table_a_broken_zip_and_a_large_one_are_refused(auditor, tmp_path, monkeypatch):
    table(seed=1).write_csv(tmp_path / "other.csv")
    said = auditor.call(
        "roughdx", "verify", "audit.zip", "--data", tmp_path / "other.csv", fails=True
    )
    assert "other.csv is not a table of this bundle" in said
    (tmp_path / "cut.zip").write_bytes((auditor / "audit.zip").read_bytes()[:5000])
    assert "damaged" in auditor.call("roughdx", "trace", tmp_path / "cut.zip", "a.b", fails=True)
    monkeypatch.setattr(opening, "MOST_BYTES", 10**6)
    with pytest.raises(RoughdxError, match="would unpack to"):
        Bundle.open(auditor / "audit.zip")


def test_a_rebuild_catches_a_forger_who_mended_every_hash(auditor, monkeypatch, tmp_path):
    bundle = Bundle.open(auditor / "audit.zip")
    honest = tmp_path / LEDGER
    honest.parent.mkdir()
    honest.write_bytes(bundle.files[LEDGER])
    bundle.files[LEDGER] = auc_edited(bundle.files[LEDGER]).replace(b'"numpy": "2', b'"numpy": "1')
    monkeypatch.setattr(checking, "rebuilt", lambda *_, **__: nullcontext(tmp_path))
    with pytest.raises(RoughdxError, match=r"clinic.points.auc is reported as 0.1"):
        checking.rebuild(bundle, checking.supplied(bundle.ledger, [auditor / "cases.csv"]), False)
    assert re.search(r"numpy \(2.* then\).*pip install -r", checking.differences(bundle))


def rebuilt_against(auditor, monkeypatch, folder, edit):
    """Check a bundle whose ledger `edit` has changed against a rebuild that gives the original."""
    bundle = Bundle.open(auditor / "audit.zip")
    (folder / LEDGER).parent.mkdir(exist_ok=True)
    (folder / LEDGER).write_bytes(bundle.files[LEDGER])
    saved = json.loads(bundle.files[LEDGER])
    rows = (row for step in saved["tables"].values() for table in step for row in table["rows"])
    edit(saved, next(row["cells"] for row in rows if row["id"] == "clinic.points"))
    bundle.files[LEDGER] = json.dumps(saved).encode()
    monkeypatch.setattr(checking, "rebuilt", lambda *_, **__: nullcontext(folder))
    data = checking.supplied(bundle.ledger, [auditor / "cases.csv"])
    return checking.rebuild(bundle, data, False)


@pytest.mark.parametrize(
    ("software", "column", "said"),
    [
        ({"code": "0"}, "auc_low", r"software differs(?s:.*)All \d+ scores(?s:.*) 1  ends of"),
        ({"code": "0"}, "auc", r"Not verified(?s:.*)these differ: 1(?s:.*)auc is reported as 0.1,"),
        ({}, "auc_low", "A rebuild gives other numbers: clinic.points.auc_low"),
    ],
)
def test_a_rebuild_says_whether_other_software_may_explain_a_difference(
    auditor, monkeypatch, tmp_path, software, column, said
):
    def edit(saved, cells):
        saved.update(software)
        cells[column] = 0.1

    with pytest.raises(RoughdxError, match=said):
        rebuilt_against(auditor, monkeypatch, tmp_path, edit)


def test_a_fact_that_only_newer_software_gives_is_no_difference(auditor, monkeypatch, tmp_path):
    def edit(saved, cells):
        saved["code"] = "0"
        del cells["mcc_low"]

    assert "gives the same" in rebuilt_against(auditor, monkeypatch, tmp_path, edit)


def test_a_rebuild_reads_only_the_auditors_file(auditor):
    bundle = Bundle.open(auditor / "audit.zip")
    hostile = (
        f"path: /somewhere/else.csv\n      url: http://example.invalid/a\n      sha256: {'a' * 64}"
    )
    bundle.files["params.yaml"] = bundle.files["params.yaml"].replace(
        b"path: data/raw/cases.csv", hostile.encode()
    )
    files = {"table": auditor / "cases.csv", "dictionary": auditor / "unpacked.csv"}
    places = {("clinic", role): path for role, path in files.items()}
    params, links = settings.rebuilding(bundle, places, False)
    assert b"somewhere" not in params and b"example" not in params
    assert list(links.values()) == list(files.values())


def test_a_custom_estimator_is_imported_only_when_told(tmp_path):
    params = small("logistic") | {"evaluation": {"folds": 2, "repeats": 1}}
    params["models"] = {"mine": {"kind": "custom", "estimator": "mine.Mine"}}
    project, auditor = Project.make(tmp_path / "s", params), Project(tmp_path)
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    source += "from sklearn.naive_bayes import GaussianNB as Mine\n"
    (project / "mine.py").write_text(source)
    project.run()
    project.call("roughdx", "bundle", "../audit.zip")
    (tmp_path / "ran").unlink()
    (tmp_path / "mine.py").write_bytes(contents(tmp_path / "audit.zip")["custom/mine.py"])
    command = ("roughdx", "verify", "audit.zip", "--data", "s/data/raw/cases.csv")
    assert "'mine.Mine'" in auditor.call(*command, fails=True)
    assert not (tmp_path / "ran").exists()
    assert "Verified" in auditor.call(*command, "--allow-custom")
