"""What a workflow script is given: its slice of params, checked inputs, and a folder to fill."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from roughdx.errors import RoughdxError, explained
from roughdx.provenance.keys import REPORT_LIBRARIES, file_hash, software, source
from roughdx.provenance.records import (
    ORDER,
    PUBLISH,
    RECORD,
    DamagedResult,
    discard,
    intact_record,
    output_hash,
    read_json,
    write_json,
)
from roughdx.provenance.workers import dismiss_workers, with_progress

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    """`params` goes by the last part of each key. `order` is the step as it was planned."""

    study: str
    name: str
    params: dict[str, Any]
    inputs: dict[str, Path]
    out: Path
    order: dict[str, Any]
    threads: int

    def counting(self, items: Iterable[T], total: int) -> Iterator[T]:
        return with_progress(items, total, self.order["id"])

    def each(self, prefix: str) -> dict[str, Path]:
        """The inputs whose role is `<prefix>/<name>`, by name."""
        return {
            role.removeprefix(f"{prefix}/"): folder
            for role, folder in self.inputs.items()
            if role.startswith(f"{prefix}/")
        }

    def params_of(self, role: str) -> dict[str, Any]:
        """Those of the step that made an input."""
        return _by_last_part(read_json(self.inputs[role] / RECORD)["params"])

    def section(self, name: str) -> dict[str, Any]:
        """The params of one section of the study, for a job whose sections have keys in common."""
        home = f"studies.{self.study}.{name}."
        params = self.order["params"].items()
        return {key.removeprefix(home): value for key, value in params if key.startswith(home)}

    def published(self, name: str, shelf: str = PUBLISH) -> Path:
        """Where to write a file that is to reach `reports/` or, on that shelf, `models/`."""
        path = self.out / shelf / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


@contextmanager
def running() -> Iterator[Job]:
    """Run the step whose record is named on the command line. The record is written last."""
    folder = Path(sys.argv[1]).parent
    order = read_json(folder / ORDER)
    study, _, name = order["id"].split("/")
    inputs = {role: Path(place) for role, place in order["inputs"].items()}
    params = _by_last_part(order["params"])
    with explained(), tempfile.TemporaryDirectory(prefix=".draft", dir=folder) as draft:
        try:
            hashes = {role: output_hash(intact_record(place)) for role, place in inputs.items()}
        except DamagedResult as damage:
            raise discard(damage) from None
        _unchanged(order)
        try:
            yield Job(study, name, params, inputs, Path(draft), order, int(sys.argv[2]))
        except RoughdxError as error:
            raise RoughdxError(f"{order['id']}: {error}") from None
        finally:
            dismiss_workers()
        _unchanged(order)
        outputs = {}
        for path in sorted(path for path in Path(draft).rglob("*") if path.is_file()):
            file = path.relative_to(draft)
            outputs[file.as_posix()] = file_hash(path)
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, folder / file)
        write_json(folder / RECORD, {**order, "input_hashes": hashes, "outputs": outputs})


def _by_last_part(params: dict[str, Any]) -> dict[str, Any]:
    return {key.rpartition(".")[2]: value for key, value in params.items()}


def _unchanged(order: dict[str, Any]) -> None:
    """A result made from other code or data than its key names would be stale for ever."""
    changed = [raw["path"] for raw in order["sources"].values() if source(raw["path"]) != raw]
    now = software(report=REPORT_LIBRARIES[0] in order["libraries"])
    changed += [f"The {part}" for part in now if now[part] != order[part]]
    if changed:
        raise RoughdxError(
            f"{changed[0]} changed during the run. Nothing was published; run again."
        )
