"""Make a study folder, with its table under DVC and out of git."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import HOME

RAW = Path("data/raw")
FILES = {
    "Snakefile": """from roughdx import SNAKEFILE


include: SNAKEFILE


workflow.default_target = "all"
""",
    ".gitignore": """# Any other file could hold patient rows, so git takes only those named here.
*
!*/
!.gitignore
!*.dvc
!/.dvc/config
!/.dvcignore
!/*.md
!/Snakefile
!/dvc.lock
!/dvc.yaml
!/params.yaml
!/profiles/**
!/reports/metrics.json
!/reports/provenance.json
!/reports/plots/**
/.snakemake/
/logs/
/models/
/results/
""",
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvcignore": "",
}


def make_folder(folder: Path, params: str, table: Path) -> None:
    """Nothing is written unless all can be."""
    shipped = [HOME / "dvc.yaml", HOME / "dvc.lock", *(HOME / "profiles").glob("*/*.yaml")]
    files = {name: text.encode() for name, text in (FILES | {"params.yaml": params}).items()}
    files |= {path.relative_to(HOME).as_posix(): path.read_bytes() for path in shipped}
    copy = folder / RAW / table.name
    in_place = copy.exists() and copy.samefile(table)
    for path in (*(folder / name for name in files), Path(f"{copy}.dvc"), *[copy] * (not in_place)):
        if os.path.lexists(path):
            raise RoughdxError(f"{path} exists, and init overwrites nothing. Choose a new folder.")
    if not shutil.which("git"):
        raise RoughdxError("DVC needs git, which is not installed.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if not in_place:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(table, copy)
    # This answers 1 inside a repository that takes the folder's files, which the study then joins.
    if _call(folder, "git", "check-ignore", "--quiet", "params.yaml").returncode != 1:
        _require(_call(folder, "git", "init", "--quiet"))
    _require(_call(folder, sys.executable, "-m", "dvc", "add", "--quiet", str(RAW / table.name)))


def _call(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def _require(done: subprocess.CompletedProcess[str]) -> None:
    if done.returncode:
        raise RoughdxError(
            f"The files are written, but `{' '.join(done.args)}` failed: {done.stderr}"
        )
