"""The user's limit on cores. It is a git setting, because DVC passes those to every experiment."""

import shutil

from roughdx.errors import RoughdxError
from roughdx.provenance.versioning import call

SETTING = "roughdx.cores"


def most_cores() -> int | None:
    """The most cores that a run may use on this machine, if the user has set a limit."""
    text = call("git", "config", "--get", SETTING).stdout.strip() if shutil.which("git") else ""
    if text.lower() in ("", "all"):
        return None
    if not text.isdecimal() or int(text) < 1:
        raise RoughdxError(
            f"The git setting {SETTING} is {text!r}, and must be a whole number from 1, or all. "
            f"Set it with `git config {SETTING} 2`."
        )
    return int(text)
