"""The exact packages that roughdx runs with, as a file that pip can install."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from roughdx.provenance.keys import digest, software
from roughdx.provenance.records import write_whole

REQUIREMENTS = Path("requirements.txt")
_HEADER = "# roughdx writes this file. To rebuild the study: pip install -r requirements.txt\n"


def pins() -> list[str]:
    """Everything that roughdx needs, directly or not."""
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    versions, waiting = {}, [("roughdx", "")]
    for name, extra in waiting:
        found = distribution(name)
        versions[name] = found.version
        for need in map(Requirement, found.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": extra}):
                more = ((canonicalize_name(need.name), one) for one in ("", *sorted(need.extras)))
                waiting += [one for one in more if one not in waiting]
    return [f"{name}=={versions[name]}" for name in sorted(versions.keys() - {"roughdx"})]


def requirements(own: str | None = None) -> str:
    """`own` is the line that installs roughdx, if the caller has its code at hand."""
    used = software()
    lines = [f"# Python {used['libraries']['python']}, environment {_mark(used)}"]
    return _HEADER + "\n".join([*lines, own or _origin(used), *pins()]) + "\n"


def refresh() -> None:
    """Keep the file that `init` wrote true to the environment of the last run."""
    text = REQUIREMENTS.read_text(errors="replace") if REQUIREMENTS.is_file() else ""
    if text.startswith(_HEADER) and _mark(software()) not in text:
        write_whole(REQUIREMENTS, requirements().encode())


def _mark(used: dict[str, Any]) -> str:
    return digest(used)[:16]


def _origin(used: dict[str, Any]) -> str:
    """Never by name alone, since an index may have another's package of that name."""
    origin = json.loads(distribution("roughdx").read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    if "vcs_info" in origin and address.scheme != "file":
        # Any name but git's own could be a token.
        host = (
            address.netloc
            if address.netloc.startswith("git@")
            else address.netloc.rpartition("@")[2]
        )
        commit = origin["vcs_info"]["commit_id"]
        return f"roughdx @ git+{address._replace(netloc=host).geturl()}@{commit}"
    return (
        f"# Also install roughdx {used['libraries']['roughdx']}, from its wheel or folder.\n"
        f"# Its code has the sha256 {used['code']}.\n# `roughdx bundle` saves a copy of it."
    )
