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
    """A `name==version` line for every package that roughdx needs, directly or not."""
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    versions, waiting = {}, [("roughdx", "")]
    for name, extra in waiting:
        package = distribution(name)
        versions[name] = package.version
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": extra}):
                more = (
                    (canonicalize_name(need.name), needed_extra)
                    for needed_extra in ("", *sorted(need.extras))
                )
                waiting += [pair for pair in more if pair not in waiting]
    return [f"{name}=={versions[name]}" for name in sorted(versions.keys() - {"roughdx"})]


def requirements(roughdx_line: str | None = None) -> str:
    """The text of requirements.txt. `roughdx_line` replaces the line that installs roughdx."""
    versions = software()
    lines = [
        f"# Python {versions['libraries']['python']}, environment {_environment_hash(versions)}"
    ]
    return _HEADER + "\n".join([*lines, roughdx_line or _install_line(versions), *pins()]) + "\n"


def refresh() -> None:
    """Update the requirements.txt that `init` wrote, if the environment has changed."""
    text = REQUIREMENTS.read_text(errors="replace") if REQUIREMENTS.is_file() else ""
    if text.startswith(_HEADER) and _environment_hash(software()) not in text:
        write_whole(REQUIREMENTS, requirements().encode())


def _environment_hash(versions: dict[str, Any]) -> str:
    return digest(versions)[:16]


def _install_line(versions: dict[str, Any]) -> str:
    """The line that installs roughdx from its git commit, or else a comment on how to get it.

    It is never installed by name alone, since an index may have another package of that name.
    """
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
        f"# Also install roughdx {versions['libraries']['roughdx']}, from its wheel or folder.\n"
        f"# Its code has the sha256 {versions['code']}.\n# `roughdx bundle` saves a copy of it."
    )
