"""Make a study folder, with its table under DVC and out of git."""

import os
import shutil
from pathlib import Path

from roughdx.cli.starter.schema import SCHEMA_FILE, params_schema
from roughdx.data.tables.dictionary import DICTIONARY
from roughdx.errors import RoughdxError
from roughdx.provenance.environment import REQUIREMENTS, requirements
from roughdx.provenance.keys import HOME
from roughdx.provenance.versioning import require

RAW = Path("data/raw")
README = Path(__file__).with_name("study_readme.md")
WORKFLOW = Path(__file__).with_name("pull_request.yml")
ATTRIBUTES = """# Files are identified by their bytes, so no platform may rewrite line ends.
* -text
# A review folds these.
/reports/provenance.json linguist-generated
/reports/tries.jsonl linguist-generated merge=union
"""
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
!/.gitattributes
!/.github/workflows/*.yml
!/*.md
!/*.py
!/Snakefile
!/dictionary.csv
!/dvc.lock
!/dvc.yaml
!/params.schema.json
!/params.yaml
!/profiles/**
!/requirements.txt
!/reports/metrics.json
!/reports/provenance.json
!/reports/tries.jsonl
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


def make_folder(folder: Path, params: str, table: Path, dictionary: bytes | None) -> None:
    """Nothing is written unless all can be. `dictionary` is None if the folder has its own."""
    shipped = [HOME / "dvc.yaml", HOME / "dvc.lock", *(HOME / "profiles").glob("*/*.yaml")]
    texts = FILES | {"params.yaml": params, SCHEMA_FILE: params_schema()}
    # A team's own files of these names stay theirs.
    optional = {
        REQUIREMENTS.name: requirements(),
        "README.md": README.read_text("utf-8"),
        ".gitattributes": ATTRIBUTES,
        ".github/workflows/roughdx.yml": WORKFLOW.read_text("utf-8"),
    }
    texts |= {name: text for name, text in optional.items() if not os.path.lexists(folder / name)}
    files = {name: text.encode() for name, text in texts.items()}
    files |= {path.relative_to(HOME).as_posix(): path.read_bytes() for path in shipped}
    files |= {DICTIONARY: dictionary} if dictionary else {}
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
    # Always its own repository: in a larger one, `git add -A` would take the original table too.
    context = "The files are written, but"
    require("git", "init", "--quiet", folder=folder, context=context)
    require("dvc", "add", "--", RAW / table.name, folder=folder, context=context)
