"""The record beside each result: what made it, and the hashes of what went in and came out."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import digest, file_hash

RECORD = "record.json"
# The folders of a result that are copied to reports/ and to models/.
PUBLISH, MODELS = "publish", "models"
# A run lists here the last results that it published.
PUBLISHED = "published.json"
# A result lists here the pictures that it lacks.
UNDRAWN = "undrawn.json"


class DamagedResult(RoughdxError):
    """A result is not what its record says."""

    def __init__(self, folder: Path, file: str, fault: str):
        super().__init__(f"{folder / file} {fault}.")
        self.folder = folder


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: Any) -> None:
    write_whole(path, (json.dumps(value, indent=1, allow_nan=False) + "\n").encode())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file atomically, so that a reader or a killed run never finds a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    draft.write_bytes(content)
    draft.replace(path)


def intact_record(folder: Path) -> dict[str, Any]:
    """Return a result's record, once its files are seen to match it."""
    try:
        record = read_json(folder / RECORD)
        outputs = dict(record["outputs"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise DamagedResult(folder, RECORD, "is missing or unreadable") from None
    for name, expected in outputs.items():
        if not (folder / name).is_file():
            raise DamagedResult(folder, name, "is missing")
        if file_hash(folder / name) != expected:
            raise DamagedResult(folder, name, "was changed after it was written")
    return record


def reproducible(record: dict[str, Any]) -> dict[str, str]:
    """The hashes of the outputs that a rerun repeats exactly. Saved models vary with the CPU."""
    outputs = record["outputs"].items()
    return {name: sha256 for name, sha256 in outputs if not name.startswith(f"{MODELS}/")}


def output_hash(record: dict[str, Any]) -> str:
    return digest(reproducible(record))


def intact_lineage(folders: Iterable[Path]) -> list[dict[str, Any]]:
    """The records of these results and of all that they were made from, each after its inputs.

    Each result is checked against its record, and against its inputs as they are now.
    """
    records: dict[Path, dict[str, Any]] = {}

    def visit(folder: Path) -> dict[str, Any]:
        if folder not in records:
            record = intact_record(folder)
            for role, upstream in record["inputs"].items():
                if record["input_hashes"][role] != output_hash(visit(Path(upstream))):
                    raise DamagedResult(folder, RECORD, f"was made from another {upstream}")
            records[folder] = record
        return records[folder]

    for folder in folders:
        visit(folder)
    return list(records.values())


@contextmanager
def discarding_damage() -> Iterator[None]:
    """Delete a damaged result, so that the next run makes it again."""
    try:
        yield
    except DamagedResult as damage:
        shutil.rmtree(damage.folder, ignore_errors=True)
        raise RoughdxError(f"{damage} Nothing was published. Run again to rebuild it.") from None
