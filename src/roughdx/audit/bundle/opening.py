"""Read a bundle into memory. Nothing in it is imported, run, or unpacked under its own name."""

import json
import re
import stat
import zlib
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.trace import trace

METADATA, CODE = "ro-crate-metadata.json", "code/roughdx/"
MOST_BYTES, MOST_FILES = 1_000_000_000, 20_000
_ESCAPES = re.compile(r"^/|^[A-Za-z]:|\\|(^|/)\.\.(/|$)")


def require_small(name: str, sizes: list[int]) -> None:
    if sum(sizes) > MOST_BYTES or len(sizes) > MOST_FILES:
        raise RoughdxError(
            f"{name} would unpack to {sum(sizes):,} bytes in {len(sizes):,} files. A bundle may "
            f"have {MOST_BYTES:,} bytes in {MOST_FILES:,} files."
        )


@dataclass(frozen=True)
class Bundle:
    """A bundle's files, in memory. `listed` has the sha256 that the crate states for each."""

    path: Path
    files: dict[str, bytes]
    listed: dict[str, str]

    @classmethod
    def open(cls, path: Path) -> "Bundle":
        try:
            with ZipFile(path) as archive:
                entries = archive.infolist()
                require_small(str(path), [entry.file_size for entry in entries])
                files = {}
                for entry in entries:
                    if _ESCAPES.search(name := entry.filename) or stat.S_ISLNK(
                        entry.external_attr >> 16
                    ):
                        raise RoughdxError(f"{path}: {name!r} would unpack outside its folder.")
                    if name in files:
                        raise RoughdxError(f"{path} has two files named {name!r}.")
                    if not entry.is_dir():
                        with archive.open(entry) as file:  # No more than it claims to have.
                            files[name] = file.read(entry.file_size + 1)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
            raise RoughdxError(f"{path} is not a zip file, or is damaged: {error}") from None
        return cls(path, files, _listed(path, files))

    @property
    def faults(self) -> list[str]:
        """A message for each file that is missing, added or changed, by the crate's list."""
        faults = []
        for name in sorted((self.files.keys() | self.listed.keys()) - {METADATA}):
            if name not in self.files:
                faults.append(f"{name} is missing from the bundle.")
            elif name not in self.listed:
                faults.append(f"{name!r} was added to the bundle.")
            elif sha256(self.files[name]).hexdigest() != self.listed[name]:
                faults.append(f"{name} was changed after the bundle was made.")
        return faults

    def read(self, path: Path) -> bytes:
        if path.as_posix() not in self.files:
            raise RoughdxError(f"{path} is missing from the bundle.")
        return self.files[path.as_posix()]

    @cached_property
    def ledger(self) -> Ledger:
        """The bundle's ledger, once every fact in it has been traced back to a table."""
        ledger = Ledger.parse(
            self.read(REPORTS / LEDGER), name := f"{REPORTS / LEDGER} in {self.path}"
        )
        try:
            for row in (row for row in ledger.facts.rows if row.saved["cells"]):
                trace(ledger, next(row.facts()))
            if all(ledger.of([study]).sources for study in ledger.studies) and all(
                raw.keys() >= {"path", "sha256", "md5"} for raw in ledger.sources
            ):
                return ledger
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            pass
        raise RoughdxError(f"{name} is damaged: a number does not lead back to a table.")


def _listed(path: Path, files: dict[str, bytes]) -> dict[str, str]:
    try:
        entities = json.loads(files[METADATA])["@graph"]
        return {str(item["name"]): item["sha256"] for item in entities if "contentSize" in item}
    except (LookupError, ValueError, TypeError, RecursionError):
        raise RoughdxError(
            f"{path} is not a bundle of roughdx: its {METADATA} is missing or damaged."
        ) from None
