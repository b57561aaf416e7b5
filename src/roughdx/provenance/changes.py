"""What differs between the settings, data, code and libraries of two runs."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger


@dataclass(frozen=True)
class Change:
    """`kind` is parameter, data, code or library. None stands for "not used"."""

    kind: str
    name: str
    old: Any
    new: Any


Basis = dict[tuple[str, str], Any]


def basis(steps: Iterable[dict[str, Any]], code: str, libraries: dict[str, str]) -> Basis:
    """All that decides what these steps compute."""
    found: Basis = {}
    steps = list(steps)
    for step in steps:
        found |= {("data", raw["path"]): raw["sha256"] for raw in step["sources"].values()}
    for step in steps:
        found |= {("parameter", key): value for key, value in step["params"].items()}
    if steps:
        found["code", "sha256"] = code
        found |= {("library", name): version for name, version in libraries.items()}
    return found


def changes(old: Basis, new: Basis) -> list[Change]:
    return [
        Change(*key, old.get(key), new.get(key))
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def ledger_at(revision: str) -> Ledger:
    path = (REPORTS / LEDGER).as_posix()
    shown = subprocess.run(
        ["git", "show", "--end-of-options", f"{revision}:./{path}"], capture_output=True
    )
    if shown.returncode:
        reason = shown.stderr.decode(errors="replace").strip()
        raise RoughdxError(f"Git has no {path} at {revision!r}: {reason}")
    return Ledger.parse(shown.stdout, f"{path} at {revision}")
