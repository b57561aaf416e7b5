"""However a team starts the workflow, it takes its lock, records its table, and publishes."""

import pytest
from filelock import FileLock
from project import SAMPLE, Project, small

from roughdx.provenance.keys import source

OWN_HANDLER = """from roughdx import SNAKEFILE
include: SNAKEFILE
onstart:
    print("hello")
workflow.default_target = "all"
"""
MODULE = """from roughdx import SNAKEFILE
module diagnosis:
    snakefile: str(SNAKEFILE)
use rule * from diagnosis
workflow.default_target = "all"
"""


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    home = tmp_path_factory.mktemp("start")
    Project(home).call("roughdx", "init", "study")
    project, params = Project(home / "study"), small("naive_bayes")
    params["studies"]["wisconsin"]["data"]["path"] = f"data/raw/{SAMPLE.name}"
    project.write_params(params)
    return project


@pytest.mark.parametrize(
    ("snakefile", "options"), [(OWN_HANDLER, []), (MODULE, []), (None, ["--no-hooks"])]
)
def test_a_run_locks_and_records_without_our_hooks(started, tmp_path, snakefile, options):
    project = started.copy(tmp_path / "study")
    if snakefile:
        (project / "Snakefile").write_text(snakefile)
    table = project / f"data/raw/{SAMPLE.name}"
    table.write_text("".join(SAMPLE.read_text().splitlines(keepends=True)[:300]))
    pointer, md5 = table.with_name(f"{table.name}.dvc"), source(str(table))["md5"]
    with FileLock(project / "results/.lock"):
        assert "Another run is at work" in project.run(*options, fails=True)
    assert md5 not in pointer.read_text()
    project.run(*options, "--until", "clean")
    assert md5 in pointer.read_text()


@pytest.mark.parametrize("option", ["--dry-run", "--dag"])
def test_looking_at_the_jobs_needs_no_lock(started, option):
    with FileLock(started / "results/.lock"):
        assert "split" in started.run(option)


def test_a_low_limit_on_address_space_costs_only_the_pictures(started, tmp_path):
    project = started.copy(tmp_path / "study")
    limited = ("bash", "-c", 'ulimit -v 16000000 && exec "$@"', "bash")
    said = project.call(*limited, *project.snakemake())
    assert "the charts of report.html" in said and "wisconsin/charts/" in said
    assert "Not drawn" in (project / "reports/report.html").read_text()
    numbers = project.metrics()
    project.call(*limited, "roughdx", "verify")
    drawn = {job.partition("/")[0] for job in project.jobs()}
    assert drawn == {"bundle_scripts", "render_report", "write_documents"}
    assert project.metrics() == numbers
    assert list((project / "reports/wisconsin/charts").glob("*.svg"))
