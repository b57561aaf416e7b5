"""The dictionaries in a bundle. A check reads these copies, and never a path that it names."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from roughdx.audit.bundle.opening import Bundle
from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import Ledger

ROLE = "dictionary"


def recorded_dictionaries(ledger: Ledger) -> dict[str, dict[str, str]]:
    """The path and hashes of each study's dictionary, for the studies that have one."""
    steps = ledger.steps.items()
    return {
        id.partition("/")[0]: step["sources"][ROLE] for id, step in steps if ROLE in step["sources"]
    }


def recorded_tables(ledger: Ledger) -> list[dict[str, str]]:
    """The raw files that hold patients, which are all but the dictionaries."""
    return [raw for raw in ledger.sources if raw not in recorded_dictionaries(ledger).values()]


def name_in_bundle(study: str, raw: dict[str, str]) -> str:
    return f"dictionaries/{study}{Path(raw['path']).suffix}"


@contextmanager
def dictionary_copies(bundle: Bundle) -> Iterator[dict[str, Path]]:
    """Yield a temporary file for each study's dictionary, once it has the recorded hash."""
    with tempfile.TemporaryDirectory(prefix="roughdx-") as folder:
        copies = {}
        for number, (study, raw) in enumerate(recorded_dictionaries(bundle.ledger).items()):
            content = bundle.read(name := Path(name_in_bundle(study, raw)))
            if sha256(content).hexdigest() != raw["sha256"]:
                raise RoughdxError(f"{name} is not the dictionary that the reports were made with.")
            copies[study] = Path(folder, f"{number}{name.suffix}")
            copies[study].write_bytes(content)
        yield copies
