"""Find all the tries that this copy of a study knows of, and keep those of a new run.

They come from the tracked file, from earlier commits and DVC experiments, and from a store in
results/. The store has the runs that were never committed, so no checkout can lose one.
"""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import RESULTS
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.records import write_whole
from roughdx.provenance.tries import TRIES, Try, as_text, merged, parse, tries_of, with_run
from roughdx.provenance.versioning import call, in_git, stage_ignored
from roughdx.provenance.workspace import study_home

STORE = RESULTS / ".tries"
ATTRIBUTES = Path(".gitattributes")
UNION = f"/{TRIES.as_posix()} merge=union\n"


@dataclass(frozen=True)
class Known:
    """The tries known here. `commits` were read for them, and need not be read again."""

    tries: list[Try]
    commits: frozenset[str] = frozenset()


def read_tries(path: Path = TRIES) -> list[Try]:
    return parse(path.read_bytes(), path) if path.exists() else []


def known_tries() -> list[Try]:
    """Every try known here, of all studies, tables and folds."""
    return gather().tries


def gather() -> Known:
    home = study_home()
    # The list of commits is read first, as it is written last.
    seen = _seen_commits(home / STORE)
    files = dict.fromkeys(path.absolute() for path in (TRIES, home / TRIES))
    tries = merged(read_tries(home / STORE / TRIES.name), *map(read_tries, files))
    commits = [commit for commit in _commits(home) if commit not in seen]
    without_file = []
    for commit in commits:
        if text := _committed(home, commit, TRIES):
            with suppress(RoughdxError):  # Nobody can mend a file in an old commit.
                tries = merged(tries, parse(text, commit))
        else:
            without_file.append(commit)
    recorded = {tried.id for tried in tries}
    for text in _older_ledgers(home, without_file):
        with suppress(RoughdxError, LookupError):  # It is damaged, or too old to have the scores.
            run = list(tries_of(Ledger.parse(text, LEDGER)))
            tries = with_run(tries, (tried for tried in run if tried.id not in recorded))
    return Known(tries, frozenset(commits))


def _older_ledgers(home: Path, commits: list[str]) -> Iterator[bytes]:
    """The provenance of the runs that left no tries file, oldest first."""
    yield from (_committed(home, commit, REPORTS / LEDGER) for commit in commits)
    if not TRIES.exists() and (REPORTS / LEDGER).exists():
        yield (REPORTS / LEDGER).read_bytes()


def _seen_commits(store: Path) -> set[str]:
    listing = store / "commits.txt"
    return set(listing.read_text().split()) if listing.exists() else set()


def _commits(home: Path) -> list[str]:
    """The commits that changed the reports, oldest first, before this one or in a DVC experiment.

    Later commits and other branches are left out, so that a clone can rebuild any commit's report.
    """
    if not in_git():
        return []
    tips = ("--ignore-missing", "HEAD", "--glob=refs/exps/*")
    order = ("--full-history", "--date-order", "--reverse")
    return call(
        "git", "rev-list", *tips, *order, "--", TRIES, REPORTS / LEDGER, folder=home
    ).stdout.split()


def experiment_tries() -> dict[str, list[Try]]:
    """The tries that each DVC experiment of this copy ran, by its name, newest first."""
    if not in_git():
        return {}
    home = study_home()
    # An experiment's ref has its baseline's hash in two parts. DVC's working refs do not.
    listing = ("for-each-ref", "--sort=-committerdate", "--format=%(refname)", "refs/exps/??/*/*")
    runs: dict[str, list[Try]] = {}
    for ref in call("git", *listing, folder=home).stdout.split():
        with suppress(RoughdxError, LookupError):  # It failed, or is too old to have the scores.
            ledger = Ledger.parse(_committed(home, ref, REPORTS / LEDGER), LEDGER)
            runs.setdefault(ref.rpartition("/")[2], list(tries_of(ledger)))
    return runs


def _committed(home: Path, commit: str, path: Path) -> bytes:
    command = ["git", "cat-file", "blob", f"{commit}:./{path.as_posix()}"]
    return subprocess.run(command, cwd=home, capture_output=True, check=False).stdout


def keep_run(known: Known, ledger: Ledger, publish: bool) -> None:
    """Add a finished run to the store and, if it is published whole, to the tracked file.

    The file gets the tries that the report counted, and not any that have finished since.
    """
    tries, store = with_run(known.tries, tries_of(ledger)), study_home() / STORE
    with FileLock(store / "lock"):
        write_whole(store / TRIES.name, as_text(merged(read_tries(store / TRIES.name), tries)))
        commits = sorted(_seen_commits(store) | known.commits)
        write_whole(store / "commits.txt", "\n".join(commits).encode())
    if publish:
        write_whole(TRIES, as_text(tries))
        if in_git():
            _track()


def _track() -> None:
    """Have git keep and merge the file, also in a study whose .gitignore does not name it."""
    files = [TRIES]
    if call("git", "check-attr", "merge", "--", TRIES).stdout.strip().endswith("unspecified"):
        rules = ATTRIBUTES.read_bytes().rstrip(b"\n") + b"\n" if ATTRIBUTES.exists() else b""
        write_whole(ATTRIBUTES, rules + UNION.encode())
        files.append(ATTRIBUTES)
    stage_ignored(files)
