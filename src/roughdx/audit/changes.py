"""What differs between the settings, data, code and libraries of two runs."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from roughdx.analyses.study import CODING
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger


@dataclass(frozen=True)
class Change:
    """One difference between runs.

    `kind` is parameter, data, code or library. An `old` or `new` of None stands for "not used".
    """

    kind: str
    name: str
    old: Any
    new: Any


Basis = dict[tuple[str, str], Any]
_EXPERIMENTS = ("compare_trainers", "explain_reduct", "learning_curve", "rank_components")


def basis(ledger: Ledger, ids: Sequence[str]) -> Basis:
    """The data, settings, code and libraries that these steps were run with."""
    steps = [ledger.steps[id] for id in ids]
    raws = (raw for step in steps for raw in step["sources"].values())
    dependencies: Basis = {("data", raw["path"]): raw["sha256"] for raw in raws}
    for step in steps:
        dependencies |= {("parameter", key): value for key, value in step["params"].items()}
    return dependencies | (_software(ledger.code, ledger.libraries) if steps else {})


def current_basis(ledger: Ledger, ids: Sequence[str], keys: RunKeys) -> Basis:
    """The data, settings, code and libraries that these steps would be run with now."""
    dependencies: Basis = {}
    for id in (id for id in ids if id.partition("/")[0] in keys.studies):
        study, step = keys.studies[id.partition("/")[0]], ledger.steps[id]
        raws = (raw for role, raw in keys.sources[study.name].items() if role in step["sources"])
        dependencies |= {("data", raw["path"]): raw["sha256"] for raw in raws}
        then = step["params"]
        now = {key: study.keys.get(key) for key in then}
        # An experiment may have used a part of a setting, such as the first of its candidates.
        now |= {key: then[key] for key in then if is_unchanged(then[key], now[key], id)}
        if "/clean/" in id:  # A dictionary may have gained its first levels or limits.
            now |= {key: value for key, value in study.keys.items() if key.endswith(CODING)}
        for model in study.all_models.values():
            if "/train_" in id and id.rpartition(".")[2] == model.name:
                now = study.training(model, with_threshold="/holdout." not in id).keys
        dependencies |= {("parameter", key): value for key, value in now.items()}
    return dependencies | (_software(**keys.software) if ids else {})


def is_unchanged(then: Any, now: Any, step: str) -> bool:
    if step.split("/")[1] not in _EXPERIMENTS:
        return then == now
    if isinstance(now, list) and not isinstance(then, list):
        now = now[0]
    return then == now or (
        isinstance(then, dict) and isinstance(now, dict) and then.items() <= now.items()
    )


def _software(code: str, libraries: dict[str, str]) -> Basis:
    return {("code", "sha256"): code} | {
        ("library", name): release for name, release in libraries.items()
    }


def changes(old: Basis, new: Basis) -> list[Change]:
    return [
        Change(*key, old.get(key), new.get(key))
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def changes_between(
    old: Ledger, old_steps: Sequence[str], new: Ledger, new_steps: Sequence[str]
) -> list[Change]:
    """What differs between some steps of one run and some of another."""
    found = changes(basis(old, old_steps), basis(new, new_steps))
    if old.code == new.code:
        return found
    # Other code may read a setting in another step, which does not change the setting.
    studies = list({id.partition("/")[0] for id in (*old_steps, *new_steps)})
    then, now = (basis(run, list(run.of(studies).steps)) for run in (old, new))
    return [
        change
        for change in found
        if (key := (change.kind, change.name)) not in then
        or then[key] != now.get(key)
        or None not in (change.old, change.new)
    ]


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], capture_output=True)


def _experiment(name: str) -> str | None:
    """The commit of the DVC experiment with this name, if there is one.

    DVC keeps an experiment as the git reference refs/exps/<its base commit>/<name>.
    """
    listed = _git("for-each-ref", "--format=%(objectname) %(refname)", "refs/exps").stdout.decode()
    references = dict(line.split() for line in listed.splitlines() if line.endswith(f"/{name}"))
    if len(references) > 1:
        raise RoughdxError(
            f"Several experiments are named {name!r}. Give one of: {', '.join(references.values())}"
        )
    return next(iter(references), None)


def ledger_at(revision: str) -> Ledger:
    """Read the ledger at a git revision, or at the DVC experiment of that name."""
    path = (REPORTS / LEDGER).as_posix()
    shown = _git("show", "--end-of-options", f"{revision}:./{path}")
    if shown.returncode and (commit := _experiment(revision)):
        shown = _git("show", f"{commit}:./{path}")
    if shown.returncode:
        reason = shown.stderr.decode(errors="replace").strip()
        raise RoughdxError(f"Git has no {path} at {revision!r}: {reason}")
    return Ledger.parse(shown.stdout, f"{path} at {revision}")
