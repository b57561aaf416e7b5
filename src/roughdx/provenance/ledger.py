"""reports/provenance.json: every step's record and every fact, with no patient data."""

import json
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.provenance.facts import FACTS, Fact, Facts, Row, by_line
from roughdx.provenance.records import intact_lineage, read_json, reproducible

FORMAT = 1
LEDGER = "provenance.json"
REPORTS = Path("reports")


def steps_of(records: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """The part of each record that may be published, by the id of its step."""
    ids = {record["folder"]: record["id"] for record in records}
    return {
        record["id"]: {key: record[key] for key in ("folder", "params", "sources")}
        | {"outputs": reproducible(record)}
        | {"inputs": {role: ids[folder] for role, folder in record["inputs"].items()}}
        for record in records
    }


@dataclass(frozen=True)
class Ledger:
    """The steps and facts of a run, as provenance.json holds them.

    `code` and `libraries` identify all the software of the run, of which each step used a part.
    `steps` has the record of each job, and `tables` its facts, both by `<study>/<rule>/<name>`.
    `settings` has the key of each study's settings, which changes if more results are asked for.
    """

    code: str
    libraries: dict[str, str]
    steps: dict[str, dict[str, Any]]
    tables: dict[str, list[dict[str, Any]]]
    settings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def collect(
        cls, folders: list[Path], code: str, libraries: dict[str, str], settings: dict[str, str]
    ) -> "Ledger":
        """Gather these results and all that they were made from."""
        records = intact_lineage(folders)
        tables = {
            record["id"]: read_json(Path(record["folder"], FACTS))
            for record in records
            if FACTS in record["outputs"]
        }
        return cls(code, libraries, steps_of(records), tables, settings)

    @classmethod
    def load(cls, path: Path = REPORTS / LEDGER) -> "Ledger":
        """Read the ledger from a study's reports."""
        if not path.exists():
            raise RoughdxError(
                f"There is no {path} here. Go to the folder that holds params.yaml, and run "
                "`snakemake --cores all` if it has not been run."
            )
        return cls.parse(path.read_bytes(), str(path))

    @classmethod
    def parse(cls, text: bytes, name: str) -> "Ledger":
        """Read a ledger from its JSON text. `name` says in an error where it came from."""
        try:
            saved = json.loads(text)
            if saved["format"] > FORMAT:
                raise RoughdxError(f"{name} has format {saved['format']}: upgrade roughdx.")
            ledger = cls(
                saved["code"],
                saved["libraries"],
                saved["steps"],
                saved["tables"],
                saved.get("settings", {}),
            )
            ledger.facts  # noqa: B018  Indexing the facts checks their shape.
        except (ValueError, KeyError, TypeError, AttributeError):
            raise RoughdxError(f"{name} is damaged. Restore it from git, or run again.") from None
        return ledger

    def fact(self, id: str) -> Fact:
        """The fact with this id, or with this link from the report."""
        id = id.rpartition("#")[2]
        if id not in self.facts:
            children = [known for known in self.facts if known.startswith(f"{id}.")]
            suggestions = children[:8] or get_close_matches(id, self.facts, n=5, cutoff=0.4)
            hint = "Did you mean:" if suggestions else "Ids look like:"
            listed = "".join(f"\n  {known}" for known in suggestions or list(self.facts)[:3])
            raise RoughdxError(f"No reported number has the id {id!r}. {hint}{listed}")
        return self.facts[id]

    def input_of(self, row: Row, role: str) -> dict[str, Any]:
        """The step that a row's step read in this role."""
        return self.steps[self.steps[row.step]["inputs"][role]]

    def of(self, studies: list[str]) -> "Ledger":
        """A ledger of only these studies' steps and facts."""
        starts = tuple(f"{study}/" for study in studies)
        steps = {id: step for id, step in self.steps.items() if id.startswith(starts)}
        tables = {id: of_step for id, of_step in self.tables.items() if id in steps}
        return Ledger(self.code, self.libraries, steps, tables)

    @property
    def sources(self) -> list[dict[str, str]]:
        """The path and hashes of each raw file that a step read, without repeats."""
        raws = (raw for step in self.steps.values() for raw in step["sources"].values())
        return list({str(raw): raw for raw in raws}.values())

    def text(self) -> str:
        """The ledger as the text of provenance.json."""
        parts = {
            key: getattr(self, key) for key in ("code", "libraries", "settings", "steps", "tables")
        }
        return by_line({"format": FORMAT, **parts})

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.tables)

    @property
    def studies(self) -> list[str]:
        return list(dict.fromkeys(step.partition("/")[0] for step in self.steps))
