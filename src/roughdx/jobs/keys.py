"""The keys of a whole run and of each study's data, which need no graph of jobs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from roughdx.analyses.study import Study
from roughdx.config.params import Params
from roughdx.errors import RoughdxError
from roughdx.models.custom_code import LocalCode, local_code
from roughdx.models.updating.settings import parent_files
from roughdx.provenance.external_sets import suffix
from roughdx.provenance.keys import RESULTS, key_of, software, source
from roughdx.provenance.records import PUBLISHED, read_json
from roughdx.settings import PARAMS, plain

# Study names start with a letter, so this one cannot clash.
WHOLE = "_whole"


@dataclass(frozen=True)
class RunKeys:
    params: Params

    @cached_property
    def studies(self) -> dict[str, Study]:
        return self.params.enabled()

    @cached_property
    def software(self) -> dict[str, Any]:
        """All the code and libraries that compute numbers."""
        return software()

    @cached_property
    def sources(self) -> dict[str, dict[str, dict[str, str]]]:
        """Each study's raw files, by role."""
        return {name: _sources(study) for name, study in self.studies.items()}

    @cached_property
    def data(self) -> dict[str, str]:
        """The key of each study's table and how it is read.

        All that derives from one reading lies under this key, so it can be deleted together.
        """
        return {
            name: key_of(self.studies[name].reading().keys, raws["table"]["sha256"])
            for name, raws in self.sources.items()
        }

    @cached_property
    def settings(self) -> dict[str, str]:
        """The key of all of each study's settings. Their order counts, as it orders the tables."""
        return {
            name: key_of(repr(list(study.keys.items()))) for name, study in self.studies.items()
        }

    @cached_property
    def run(self) -> str:
        """The key of everything: all settings, tables, code and libraries."""
        tables = [identities(raw_files) for raw_files in self.sources.values()]
        everything = tables, self.software, software(report=True)
        return key_of(list(self.settings.items()), *everything)

    @property
    def listing(self) -> Path:
        """The file that names the last results of this run, once it has been published."""
        return RESULTS / WHOLE / self.run / "publish" / "all" / PUBLISHED

    def report_folders(self) -> list[Path]:
        """Where the last results of this run lie. All others are reached through their records."""
        try:
            return list(map(Path, read_json(self.listing)))
        except (OSError, ValueError):
            raise RoughdxError(
                f"{self.listing} is missing: the order of params.yaml or the report's code "
                "changed since the run. Run `snakemake --cores all`, or undo the change."
            ) from None

    def studies_of(self, scope: str) -> list[Study]:
        """The studies in a scope, which is "all" or "<study>.alone"."""
        return [study for name, study in self.studies.items() if scope in ("all", f"{name}.alone")]

    def home(self, study: str) -> Path:
        return RESULTS / study / self.data[study]

    @property
    def private_sources(self) -> list[dict[str, str]]:
        """The raw files for DVC to keep, which leaves out dictionaries and public tables."""
        public = {
            study.config.data.path for study in self.studies.values() if study.config.data.url
        }
        public |= set(self.dictionaries)
        raws = {raw["path"]: raw for by_role in self.sources.values() for raw in by_role.values()}
        return [raw for path, raw in raws.items() if path not in public]

    @property
    def dictionaries(self) -> list[str]:
        """The paths of the studies' dictionaries, which git keeps."""
        paths = (study.config.data.dictionary for study in self.studies.values())
        return list(dict.fromkeys(filter(None, paths)))

    @property
    def custom_code(self) -> LocalCode:
        """The files in this folder that custom models are made of."""
        models = (model for study in self.studies.values() for model in study.all_models.values())
        return local_code(plain(model.keys) for model in models)


def identities(sources: dict[str, dict[str, str]]) -> dict[str, tuple[str, str]]:
    """What raw files add to a key. Not the md5, which is unknown until a file is downloaded."""
    return {role: (raw["path"], raw["sha256"]) for role, raw in sources.items()}


def _sources(study: Study) -> dict[str, dict[str, str]]:
    data = study.config.data
    if data.url and data.sha256 and not Path(data.path).exists():
        sources = {"table": {"path": data.path, "sha256": data.sha256}}  # It will be downloaded.
    else:
        sources = {"table": _source(data.path, f"{study.home}.data")}
    study.require_fitting_source()
    if data.sha256 not in (None, sources["table"]["sha256"]):
        raise RoughdxError(f"{data.path} does not have the sha256 of {study.home}.data.sha256.")
    if data.dictionary:
        from roughdx.data.tables.dictionary import require_one_sheet  # Slow to import.

        study.reading()  # This reads the dictionary, and says what is wrong with it.
        require_one_sheet(data.dictionary)
        sources["dictionary"] = source(data.dictionary)
    tables = {(sources["table"]["sha256"], data.sheet): "the study's own table"}
    for name, external in study.externals.items():
        if external.path:
            role = f"external{suffix(name)}"
            sources[role] = _source(external.path, f"{study.home}.{role}")
            if same := tables.get(table := (sources[role]["sha256"], external.sheet)):
                raise RoughdxError(f"{PARAMS}: {study.home}.{role}.path: this is {same}.")
            tables[table] = f"the same table as the set {name}"
    for name, path in parent_files(study.all_models).items():
        sources[f"parent/{name}"] = _source(path, f"models.{name}", "parent")
    return sources


def _source(path: str, home: str, key: str = "path") -> dict[str, str]:
    if not Path(path).exists():
        raise RoughdxError(
            f"{PARAMS}: {home}.{key}: there is no file {path}. "
            "Paths start at the folder of params.yaml. If the file is under DVC, run `dvc pull`; "
            "`dvc exp run --temp` sees it only after `dvc add`."
        )
    return source(path)
