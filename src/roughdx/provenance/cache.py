"""Files that are costly to make and depend on nothing but a description of them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from roughdx.provenance.keys import file_hash, key_of
from roughdx.provenance.records import RECORD, DamagedResult, intact_record, write_json, write_whole


def cached(shelf: Path, description: object, make: Callable[[], bytes]) -> bytes:
    """Return the cached result of `make` for this description, making it if absent or damaged."""
    folder, name = shelf / key_of(description), "content"
    with suppress(DamagedResult):
        intact_record(folder)
        return (folder / name).read_bytes()
    write_whole(folder / name, content := make())
    write_json(folder / RECORD, {"outputs": {name: file_hash(folder / name)}})
    return content
