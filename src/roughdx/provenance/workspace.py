"""Tell the user's study folder from the copy in which DVC runs a queued or temporary experiment."""

from pathlib import Path


def study_home() -> Path:
    """The user's study folder: the one that DVC copied for this experiment, or else the current."""
    here = Path.cwd()
    copy = _git_root(here)
    # Not DVC_ROOT, which every command that a stage starts inherits, in whatever folder.
    if copy and (copy.match(".dvc/tmp/exps/*") or copy.match(".dvc/tmp/exps/standalone/*")):
        original = _git_root(copy.parent)
        if original and (home := original / here.relative_to(copy)).is_dir():
            return home
    return here


def in_temporary_copy() -> bool:
    """Whether DVC will delete the current folder, and keep only what git takes from it."""
    return study_home() != Path.cwd()


def _git_root(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if (place / ".git").exists()), None)
