"""The guide to sweeps, followed with a real queue of DVC experiments."""

import json
import shutil

from project import SAMPLE, Project, small

from roughdx.provenance.ledger import Ledger

SWEPT = "models.logistic.c"


def test_a_queued_sweep_is_counted_in_a_clone(tmp_path):
    params = small("logistic")
    params["models"]["logistic"]["c"] = 0.0001
    params["studies"]["wisconsin"]["data"]["path"] = f"data/samples/{SAMPLE.name}"
    project = Project.make(tmp_path / "study", params, own_code=True)
    (project / "data/raw").rename(project / "data/samples")
    (project / "data/samples/cases.csv").rename(project / "data/samples" / SAMPLE.name)
    project.call("git", "init", "--quiet")
    project.run()
    project.commit()

    project.call("dvc", "exp", "run", "--queue", "--name", "c", "-S", f"{SWEPT}=0.001,1.0")
    project.call("dvc", "exp", "run", "--run-all", "--jobs", "2")
    assert "leaves out 2 of the tries" in project.call("roughdx", "verify")
    assert SWEPT in project.call("roughdx", "experiments")
    project.call("dvc", "exp", "apply", "c-2")
    applied = project.metrics()
    assert not any(job.startswith("train") for job in project.jobs())
    assert project.metrics() == applied
    assert project.jobs() == []
    project.commit()

    facts = Ledger.load(project / "reports/provenance.json").facts
    assert facts["wisconsin.tries.tried"].value == 3
    lines = (project / "reports/tries.jsonl").read_text().splitlines()
    numbers = {line["settings"][SWEPT]: line["first"] for line in map(json.loads, lines)}
    assert numbers[0.0001] == 1 < min(numbers[0.001], numbers[1.0])

    project.call("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert "counts every try known here" in clone.call("roughdx", "verify", "--committed")
    shutil.copy(SAMPLE, clone / "data/samples")
    clone.run()
    assert clone.call("git", "status", "--porcelain") == ""
    assert clone.reports()["reports/report.html"] == project.reports()["reports/report.html"]

    clone.edit("reports/tries.jsonl", '"first":1', '"first":9')
    assert "does not give the reported" in clone.call(
        "roughdx", "verify", "--committed", fails=True
    )
    (clone / "reports/tries.jsonl").write_text(lines[0] + "\n")
    assert "lacks 2 of the tries" in clone.call("roughdx", "verify", "--committed", fails=True)
