"""Files that are costly to make and depend on nothing but a description of them."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from roughdx.provenance.keys import key_of
from roughdx.provenance.records import RECORD, DamagedResult, intact_record, write_json, write_whole


def user_cache(name: str) -> Path:
    """A folder that all of a user's studies share. Nothing about patients may go there."""
    return user_cache_path("roughdx") / name


def cached(shelf: Path, description: object, make: Callable[[], bytes]) -> bytes:
    """Return the cached result of `make` for this description, making it if absent or damaged."""
    folder, name = shelf / key_of(description), "content"
    with suppress(DamagedResult, OSError):
        intact_record(folder)
        return (folder / name).read_bytes()
    content = make()
    with suppress(OSError):  # On a cluster, the user's home may be read-only.
        write_whole(folder / name, content)
        write_json(folder / RECORD, {"outputs": {name: sha256(content).hexdigest()}})
    return content
