"""What a rule's script is given: its settings, its checked inputs, and a folder to fill."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from roughdx.errors import RoughdxError
from roughdx.jobs.workers import in_parallel, with_progress
from roughdx.provenance.keys import file_hash, source
from roughdx.provenance.reach import Reach
from roughdx.provenance.records import (
    PUBLISH,
    RECORD,
    discarding_damage,
    intact_record,
    output_hash,
    write_json,
)
from roughdx.settings import KeyedSettings

T = TypeVar("T")


def result_folder(file: str) -> Path:
    """The folder of the result that a file belongs to: `results/<study>/<key>/<rule>/<name>`."""
    return Path(*Path(file).parts[:5])


def step_id(folder: Path) -> str:
    """The id of the step that fills a result's folder: `<study>/<rule>/<name>`, without any key."""
    _, study, _, rule, name = folder.parts
    return f"{study}/{rule}/{name.partition('-')[0]}"


@dataclass
class Job:
    """One run of a rule's script.

    `wildcards`, `used` and `files` are the rule's wildcards, params and inputs, by name.

    `sources` are the raw files among the inputs. `reach` is the code that its key names, and
    `covered` has those files and the ones in its inputs' keys. The script writes to `out`.
    """

    folder: Path
    wildcards: dict[str, str]
    used: dict[str, KeyedSettings[Any]]
    files: dict[str, list[str]]
    sources: dict[str, dict[str, str]]
    reach: Reach
    covered: frozenset[str]
    threads: int
    out: Path = Path()

    @property
    def study(self) -> str:
        return self.folder.parts[1]

    @property
    def external_set(self) -> str:
        """The name of the external set that the job is for, if it is for a named one."""
        return self.wildcards.get("part", "").removeprefix(".")

    @property
    def id(self) -> str:
        return step_id(self.folder)

    @property
    def params(self) -> dict[str, Any]:
        return {name: used.value for name, used in self.used.items()}

    @property
    def inputs(self) -> dict[str, Path]:
        """The folder of each input."""
        return {role: result_folder(files[0]) for role, files in self.files.items() if files}

    def each(self, prefix: str) -> dict[str, Path]:
        """The inputs whose role is `<prefix>/<name>`, by name."""
        named = ((role.partition("/"), folder) for role, folder in self.inputs.items())
        return {name: folder for (start, _, name), folder in named if start == prefix}

    def counting(self, items: Iterable[T], total: int) -> Iterator[T]:
        return with_progress(items, total, self.id)

    def in_parallel(
        self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], total: int
    ) -> Iterator[T]:
        """Share the calls among the job's threads, and tell the progress."""
        return self.counting(in_parallel(function, tasks, self.threads), total)

    def published(self, name: str, shelf: str = PUBLISH) -> Path:
        """Where to write a file that is to reach `reports/` or, on that shelf, `models/`."""
        path = self.out / shelf / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "folder": self.folder.as_posix(),
            "params": {
                key: value for used in self.used.values() for key, value in used.keys.items()
            },
            "sources": self.sources,
            "inputs": {role: folder.as_posix() for role, folder in self.inputs.items()},
            **self.reach.software,
        }

    @contextmanager
    def recorded(self) -> Iterator[None]:
        """Check the inputs, and give the outputs a record before they take their places."""
        with (
            discarding_damage(),
            tempfile.TemporaryDirectory(prefix=".draft", dir=self.folder) as draft,
        ):
            hashes = {
                role: output_hash(intact_record(folder)) for role, folder in self.inputs.items()
            }
            self._require_unchanged(self.reach.changed_code)
            self.out = Path(draft)
            yield
            self._require_unchanged(self.reach.changed_code, self.reach.changed_libraries)
            written = sorted(
                path.relative_to(draft) for path in self.out.rglob("*") if path.is_file()
            )
            outputs = {name.as_posix(): file_hash(self.out / name) for name in written}
            read = [str(file) for files in self.files.values() for file in files]
            more = {"read": read, "input_hashes": hashes, "outputs": outputs}
            write_json(self.folder / RECORD, self.describe() | more)
            for name in written:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self.out / name, self.folder / name)

    def _require_unchanged(self, *checks: Callable[[], str | None]) -> None:
        """Fail if the data or code changed since the job was keyed: its result would be stale."""
        keyed = self.sources
        self.sources = {role: source(raw["path"]) for role, raw in keyed.items()}
        changed = [
            raw["path"]
            for role, raw in keyed.items()
            if self.sources[role]["sha256"] != raw["sha256"]
        ]
        changed += filter(None, (check() for check in checks))
        if changed:
            raise RoughdxError(
                f"{changed[0]} changed during the run. Nothing was published; run again."
            )


def current_job() -> Job:
    """The job that this script was started for."""
    return running[0]


running: list[Job] = []
