"""Check that what git holds of a study agrees with itself. None of it needs the patients' data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from roughdx.audit import links, shown, tries
from roughdx.config.params import Params, load_params
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.models.kinds.custom import Custom
from roughdx.provenance.facts import FACTS, by_line
from roughdx.provenance.keys import source
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.versioning import is_recorded, pinned_md5


@dataclass(frozen=True)
class _KeysWithoutData(RunKeys):
    """The keys of today's settings, with the raw files' hashes taken from a ledger."""

    ledger: Ledger

    @cached_property
    def sources(self) -> dict[str, dict[str, dict[str, str]]]:
        return {
            study: {
                role: raw
                for step in self.ledger.of([study]).steps.values()
                for role, raw in step["sources"].items()
            }
            for study in self.studies
        }


def verify_committed(ledger: Ledger) -> Iterator[str]:
    """Yield what each check found in order, and raise at the first fault."""
    yield fact_hashes(ledger)
    params = load_params()
    if absent_model_files(ledger):
        _take_recorded_versions(params, ledger)
    keys = _KeysWithoutData(params, ledger)
    tables = (study.config.data for study in keys.studies.values())
    public = {(data.path, data.sha256) for data in tables if data.url}
    for raw in ledger.sources:
        yield _raw_file(raw, is_public=(raw["path"], raw["sha256"]) in public)
    yield links.settings(ledger, keys, same_libraries=False)
    yield from tries.recounted(ledger)
    yield from tries.uncounted(ledger)
    yield shown.metrics_file(ledger)
    yield shown.plots(ledger)


def absent_model_files(ledger: Ledger) -> list[Path]:
    """The files under DVC that a custom model may read, and that this clone has not fetched."""
    settings = (setting for step in ledger.steps.values() for setting in step["params"].items())
    if not any(key.endswith(".kind") and value == "custom" for key, value in settings):
        return []
    tables = {Path(raw["path"]) for raw in ledger.sources}
    files = (pointer.with_suffix("") for pointer in Path().rglob("?*.dvc"))
    return sorted(file for file in files if not file.exists() and file not in tables)


def _take_recorded_versions(params: Params, ledger: Ledger) -> None:
    """Give each custom model the hash of its code from the ledger, since it covers absent files."""
    recorded = {
        key: value for step in ledger.steps.values() for key, value in step["params"].items()
    }
    for name, model in params.known.items():
        if Custom in model.grid and (version := recorded.get(f"models.{name}.version")):
            candidates = (
                custom.model_copy(update={"version": version}) for custom in model.grid[Custom]
            )
            params.known[name] = replace(model, grid=model.grid | {Custom: tuple(candidates)})


def fact_hashes(ledger: Ledger) -> str:
    for id, step in ledger.steps.items():
        if FACTS in step["outputs"] or id in ledger.tables:
            saved = by_line(ledger.tables.get(id, []))
            if sha256(saved.encode()).hexdigest() != step["outputs"].get(FACTS):
                raise RoughdxError(f"{REPORTS / LEDGER}: a fact of the step {id} was changed.")
    for id in ledger.tables.keys() - ledger.steps.keys():
        raise RoughdxError(f"{REPORTS / LEDGER} has facts of {id}, but no such step.")
    return f"the {len(ledger.facts):,} facts have the hashes that their steps recorded"


def _raw_file(raw: dict[str, str], is_public: bool) -> str:
    """Check a raw file by whatever a clone has of it: the file, its DVC pointer or its address."""
    path, pointer = Path(raw["path"]), Path(f"{raw['path']}.dvc")
    if path.exists() and source(raw["path"]) != raw:
        raise RoughdxError(f"{path} is not the file that the reports are of. {links.AGAIN}")
    if pointer.is_file() and not is_public:
        if pinned_md5(pointer) != raw["md5"] and not (path.exists() and is_recorded(raw)):
            raise RoughdxError(f"{pointer} names other data than the reports are of. {links.AGAIN}")
        return f"{pointer} names the data that the reports are of"
    if path.exists():
        return f"{path} has its recorded hash"
    if is_public:
        return f"params.yaml gives the recorded hash for the download of {path}"
    raise RoughdxError(
        f"Git has neither {path} nor {pointer}, so nothing here ties the reports to that file. "
        f"Commit {pointer}, which `dvc add` writes. A pointer to a whole folder around the file "
        "cannot be checked without the data."
    )
