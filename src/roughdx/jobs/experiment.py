"""What a run does differently as a queued or temporary DVC experiment."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ruamel.yaml import YAML

from roughdx.jobs.keys import RunKeys
from roughdx.provenance.ledger import REPORTS
from roughdx.provenance.sharing import copy_result
from roughdx.provenance.versioning import call

PIPELINE = Path("dvc.yaml")


@dataclass(frozen=True)
class Experiment:
    """A run in a temporary copy of the study folder `home`."""

    home: Path
    keys: RunKeys

    def borrow(self, folder: Path) -> None:
        copy_result(folder, self.home, Path())

    def hand_back(self, folder: Path) -> None:
        copy_result(folder, Path(), self.home)

    def borrow_preflight(self) -> None:
        """Take the study's notes on the tables that it has checked, which are keyed too."""
        for study in self.keys.studies:
            notes = self.keys.home(study) / "preflight"
            with suppress(OSError):
                shutil.copytree(self.home / notes, notes, dirs_exist_ok=True)

    @cached_property
    def keeps_documents(self) -> bool:
        """Whether git, a later stage or a team's own rule may want the report or the documents."""
        places = [f"{REPORTS}/report.html", *(f"{REPORTS}/{name}/" for name in self.keys.studies)]
        if not PIPELINE.exists() or len(YAML(typ="safe").load(PIPELINE).get("stages", ())) != 1:
            return True
        workflows = (path for path in (PIPELINE, Path("Snakefile")) if path.exists())
        text = "".join(path.read_text("utf-8", "replace") for path in workflows)
        is_named = any(place.rstrip("/") in text for place in places)
        return is_named or bool(call("git", "ls-files", "--", *places).stdout)
