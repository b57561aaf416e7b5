"""Keep the data of every published number recoverable from the commit that holds the number."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML, YAMLError

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import file_hash


def call(*command: str | Path, folder: Path = Path()) -> subprocess.CompletedProcess[str]:
    """Run a command and capture its output. DVC runs under this Python, with analytics off."""
    line = [sys.executable, "-m", *command] if command[0] == "dvc" else command
    quiet = os.environ | {"DVC_NO_ANALYTICS": "1"}
    return subprocess.run(line, cwd=folder, env=quiet, capture_output=True, text=True, check=False)


def require(*command: str | Path, folder: Path = Path(), context: str) -> None:
    process = call(*command, folder=folder)
    if process.returncode:
        output = (process.stderr.strip() or process.stdout.strip()).partition(
            "Having any troubles?"
        )[0]
        raise RoughdxError(f"{context} `{' '.join(map(str, command))}` failed:\n{output.strip()}")


def in_git() -> bool:
    """Whether this folder is in a git repository that does not ignore it."""
    return (
        bool(shutil.which("git"))
        and call("git", "check-ignore", "-q", "params.yaml").returncode == 1
    )


def is_recorded(raw: dict[str, str]) -> bool:
    """Whether git, or a DVC file, has recorded this raw file with its present content."""
    path = Path(os.path.relpath(raw["path"]))
    pointer = Path(f"{path}.dvc")
    if pointer.is_file() and pinned_md5(pointer) == raw["md5"]:
        return True
    # A folder's file may cover this one, or ignore some of its files: only DVC can tell.
    for place in (path, *path.parents):
        if (pointer := Path(f"{place}.dvc")).is_file():
            return call("dvc", "status", "--quiet", "--", pointer).returncode == 0
    tracked = call("git", "--literal-pathspecs", "ls-files", "--error-unmatch", "--", path)
    return path.is_file() and tracked.returncode == 0


def record(raw: dict[str, str]) -> None:
    """Put a table under DVC, unless it is recorded as it is."""
    if is_recorded(raw):
        return
    require(
        *("dvc", "add", "--", os.path.relpath(raw["path"])),
        context=f"{raw['path']} is not recorded, so no commit could give back the data behind the "
        "numbers. It must lie in the study's folder, as in data/raw/, where",
    )
    print(
        f"Recorded {raw['path']} with DVC. Commit its .dvc file with the reports.", file=sys.stderr
    )


def stage_ignored(files: list[Path]) -> None:
    """Stage the files that `git add .` would pass over, so that a clone can rebuild the study."""
    if not files:
        return
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--")
    if ignored := call("git", "--literal-pathspecs", *listing, *files).stdout.split("\0")[:-1]:
        adding = ("git", "--literal-pathspecs", "add", "--force", "--", *ignored)
        require(*adding, context=f"{', '.join(ignored)} must be in git, but")
        print(f"Added {', '.join(ignored)} to git. Commit it with the reports.", file=sys.stderr)


def pinned_md5(pointer: Path) -> str | None:
    try:
        return YAML(typ="safe").load(pointer)["outs"][0]["md5"]
    except (YAMLError, LookupError, TypeError):
        return None


def require_samples(folder: Path) -> None:
    """Refuse a changed sample table: git tracks it, so patients' data would be committed."""
    for pointer in folder.glob("*.dvc"):
        sample = pointer.with_suffix("")
        if sample.exists() and file_hash(sample, "md5") != pinned_md5(pointer):
            raise RoughdxError(
                f"{sample} is not the public sample, and git tracks it. Move your table to "
                f"data/raw/, point data.path to it, and run `git restore {sample}`."
            )
