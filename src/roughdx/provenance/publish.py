"""Copy a finished run to the fixed names in reports/, and delete results of other data."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from roughdx.provenance.keys import RESULTS
from roughdx.provenance.ledger import REPORTS
from roughdx.provenance.records import (
    MODELS,
    PUBLISH,
    DamagedResult,
    discard,
    intact_records,
    write_whole,
)

LOGS = Path("logs")
PREVIEWS = REPORTS / "preview"
# Names what roughdx put in reports/, so that it never deletes a file of the user's.
MANIFEST = ".published"


def published_files(records: list[dict[str, Any]], shelf: str = PUBLISH) -> dict[str, Path]:
    """Where each file of reports/, or of models/, is copied from."""
    return {
        name.removeprefix(f"{shelf}/"): Path(record["folder"], name)
        for record in records
        for name in record["outputs"]
        if name.startswith(f"{shelf}/")
    }


def publish(folders: list[Path], target: Path) -> None:
    try:
        records = intact_records(folders)
    except DamagedResult as damage:
        raise discard(damage) from None
    if target == REPORTS:
        _replace(Path(MODELS), published_files(records, MODELS))
    _replace(target, published_files(records))


def _replace(target: Path, files: dict[str, Path]) -> None:
    manifest = target / MANIFEST
    earlier = set(manifest.read_text().splitlines() if manifest.exists() else ())
    # The plots are in git, so a fresh clone has them and no manifest.
    earlier |= {path.relative_to(target).as_posix() for path in target.glob("plots/roc/*.csv")}
    write_whole(manifest, "\n".join(sorted(earlier | set(files))).encode())
    drafts = {}
    for name, origin in files.items():
        drafts[name] = target / ".draft" / name
        for place in (drafts[name], target / name):
            place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(origin, drafts[name])
    # All is copied before anything is replaced, so old and new stand together for an instant only.
    for name, draft in drafts.items():
        draft.replace(target / name)
    shutil.rmtree(target / ".draft")
    _remove(target, earlier - set(files))
    write_whole(manifest, "\n".join(sorted(files)).encode())


def _remove(target: Path, names: Iterable[str]) -> None:
    for name in names:
        (target / name).unlink(missing_ok=True)
        for parent in (target / name).parents:
            if parent != REPORTS and parent.is_dir() and not any(parent.iterdir()):
                parent.rmdir()


def prune(homes: set[Path]) -> None:
    """Results hold patient rows, so those of replaced data and removed studies must not linger."""
    for manifest in list(PREVIEWS.glob(f"*/{MANIFEST}")):
        _remove(manifest.parent, [*manifest.read_text().splitlines(), MANIFEST])
    for root in (RESULTS, LOGS):
        for folder in root.glob("*/" + "[0-9a-f]" * 16):
            if RESULTS / folder.relative_to(root) not in homes:
                shutil.rmtree(folder)
                if not any(folder.parent.iterdir()):
                    folder.parent.rmdir()
