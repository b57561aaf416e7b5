"""Copy a finished run to the fixed names in reports/, and delete results of other data."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import RESULTS, file_hash
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.records import (
    MODELS,
    PUBLISH,
    PUBLISHED,
    RECORD,
    UNDRAWN,
    discarding_damage,
    intact_lineage,
    read_json,
    write_json,
    write_whole,
)
from roughdx.provenance.summaries import plot_files

LOGS = Path("logs")
PREVIEWS = REPORTS / "preview"
# Names what roughdx put in reports/, so that it never deletes a file of the user's.
MANIFEST = ".published"
# The hash of each published model, which outlives results/.
HASHES = Path(MODELS, ".hashes.json")
_KEY = "[0-9a-f]" * 16
_BOOKKEEPING = re.compile(
    rf"{RECORD}|{PUBLISHED}|order.json|shape.json|\.readable.*|.draft.*|.*\.draft"
)


def published_files(records: list[dict[str, Any]], shelf: str = PUBLISH) -> dict[str, Path]:
    """Where each file of reports/, or of models/, is copied from."""
    return {
        name.removeprefix(f"{shelf}/"): Path(record["folder"], name)
        for record in records
        for name in record["outputs"]
        if name.startswith(f"{shelf}/")
    }


def publish(folders: list[Path], target: Path) -> list[dict[str, Any]]:
    """Check these results and their inputs, and copy their published files to `target`."""
    with discarding_damage():
        records = intact_lineage(folders)
    if target == REPORTS:
        models = published_files(records, MODELS)
        _replace(Path(MODELS), models)
        write_json(HASHES, {path.as_posix(): file_hash(path) for path in models.values()})
    _replace(target, published_files(records))
    return records


def undrawn_notice(records: list[dict[str, Any]]) -> str | None:
    """What to tell the user, if the published results lack pictures."""
    lists = (Path(record["folder"], UNDRAWN) for record in records if UNDRAWN in record["outputs"])
    if not (pictures := [picture for path in lists for picture in read_json(path)]):
        return None
    return (
        "The limit on address space (ulimit -v) is too low for drawing. Every number is published, "
        "and a run without the limit adds these pictures:\n  " + "\n  ".join(pictures)
    )


def discard_undrawn() -> None:
    """Delete the results that lack pictures, so that this run tries to draw them."""
    for listing in list(RESULTS.glob(f"*/*/*/*/{UNDRAWN}")):
        shutil.rmtree(listing.parent)


def is_as_published(model: Path, folder: str) -> bool:
    """Whether a file of models/ has the bytes that the step in this folder wrote."""
    with suppress(OSError, ValueError, LookupError):
        if (record := Path(folder, RECORD)).exists():
            return read_json(record)["outputs"][model.as_posix()] == file_hash(model)
        return read_json(HASHES)[(folder / model).as_posix()] == file_hash(model)
    return False


def _replace(target: Path, files: dict[str, Path]) -> None:
    manifest = target / MANIFEST
    earlier = set(manifest.read_text().splitlines() if manifest.exists() else ())
    # The plots are in git, so a fresh clone has them and no manifest.
    with suppress(RoughdxError):
        earlier |= set(plot_files(Ledger.load(target / LEDGER)))
    write_whole(manifest, "\n".join(sorted(earlier | set(files))).encode())
    drafts = {}
    (target / ".draft").mkdir(parents=True, exist_ok=True)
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


def prune(published: list[dict[str, Any]]) -> None:
    """Delete the results of replaced data and removed studies, since they hold patients' rows."""
    homes = {Path(record["folder"]).parents[1] for record in published}
    for manifest in list(PREVIEWS.glob(f"*/{MANIFEST}")):
        _remove(manifest.parent, [*manifest.read_text().splitlines(), MANIFEST])
    for home in (home for home in list(RESULTS.glob(f"*/{_KEY}")) if home not in homes):
        for folder in list(home.glob("*/*/")):
            _remove(folder, _files_written_in(folder))
    for log in list(LOGS.glob(f"*/{_KEY}/*/*")):
        if RESULTS.joinpath(*log.parts[1:3]) not in homes and log.suffix in (".log", ".tsv"):
            _remove(log.parent, [log.name])


def _files_written_in(folder: Path) -> list[str]:
    """The files that roughdx wrote in a result's folder, as opposed to any of the user's."""
    files = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    try:
        listed = read_json(folder / RECORD)["outputs"]
    except (OSError, ValueError, LookupError):
        listed = ()
    return [name for name in files if name in listed or _BOOKKEEPING.fullmatch(name)]
