import os
import pty
import subprocess

from project import ENVIRONMENT, Project, small

from snakemake_logger_plugin_roughdx import Progress


def test_the_time_left_follows_each_rules_pace():
    progress = Progress({"slow": 3, "quick": 7, "total": 10}, now=0)
    assert progress.line(0) == "0 of 10 jobs done"
    progress.running = {1: ("slow", "a", 0), 2: ("quick", "b", 0)}
    progress.finish(2, 1)
    progress.running[3] = "slow", "c", 1
    progress.finish(1, 30)
    # Two slow jobs and six quick ones are 66 s, less 29 under way, on two cores.
    assert progress.line(30) == "2 of 10 jobs done, about 20 s left: c"


def test_a_run_ends_with_its_verdict_and_keeps_the_listing_in_a_file(clinic, tmp_path):
    project = clinic.copy(tmp_path / "s")
    project.edit("params.yaml", "conditions: 5", "conditions: 3")
    assert "rule train_baseline" in project.run("--dry-run")
    lines = project.run().splitlines()
    *before, verdict, path = (line for line in lines if not line.startswith("  "))
    assert verdict.startswith("clinic: use ") and "report.html" in path
    assert "AUC 0." in lines[lines.index(verdict) + 2] and lines[-2].startswith("  Caution: ")
    assert len(before) < 12 and "\x1b" not in "".join(before)
    assert "train_baseline/cv.points" in project.last_jobs()


def test_a_terminal_gets_one_line_of_progress_and_a_failure_its_reason_first(tmp_path):
    project = Project.make(
        tmp_path, small("bp") | {"network": {"learning_rate": 100, "weight_decay": 1e6}}
    )
    ours, theirs = pty.openpty()
    command, said = project.snakemake(), b""
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stderr=theirs) as run:
        os.close(theirs)
        try:
            while part := os.read(ours, 4096):
                said += part
        except OSError:  # The terminal has closed.
            pass
    lines = [one.rpartition("\x1b[K")[2].strip() for one in said.decode().split("\n")]
    lines = [one for one in lines if one and "profile" not in one]
    assert run.returncode and b"jobs done" in said
    assert "diverged" in lines[0] and lines[1].startswith("train_network failed. Its log: logs/")
    assert len(lines) <= 3 and ".snakemake/log" in lines[-1]
