"""The keys that the current settings, data and code give to the wildcards of a result's path."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from roughdx.analyses.study import Study
from roughdx.config.params import Params
from roughdx.errors import RoughdxError
from roughdx.models.custom_code import LocalCode, local_code
from roughdx.provenance.keys import RESULTS, key_of, software, source
from roughdx.settings import PARAMS, KeyedSettings, plain

# Study names start with a letter, so this one cannot clash.
WHOLE = "_whole"


def settings_key(used: KeyedSettings[Any]) -> str:
    return key_of(used.keys)


def study_key(study: Study, external: str | None) -> str:
    """A list, because the order of the models is the order of a table's rows."""
    return key_of(repr(list(study.keys.items())), external)


@dataclass(frozen=True)
class RunKeys:
    params: Params

    @cached_property
    def studies(self) -> dict[str, Study]:
        return self.params.enabled()

    @cached_property
    def software(self) -> dict[str, Any]:
        return software()

    @cached_property
    def display(self) -> str:
        """Of the code and libraries that only show numbers."""
        return key_of(software(report=True))

    @cached_property
    def sources(self) -> dict[str, dict[str, dict[str, str]]]:
        """Each study's raw files, by role."""
        return {name: _sources(study) for name, study in self.studies.items()}

    @cached_property
    def wildcards(self) -> dict[str, dict[str, str]]:
        """`data` covers the table, how it is read, the code and the libraries. All that derives
        from one reading lies under it, so it can be deleted together. `summary` covers every
        setting of the study, for results that gather others, and `outside` the external set.
        """
        return {
            name: {
                "study": name,
                "data": key_of(study.reading().keys, raws["table"]["sha256"], self.software),
                "outside": key_of(study.setting("external").keys, outside),
                "summary": study_key(study, outside),
            }
            for name, study in self.studies.items()
            for raws in [self.sources[name]]
            for outside in [raws.get("external", {}).get("sha256")]
        }

    @property
    def whole(self) -> dict[str, str]:
        """The wildcards of the results that span all studies."""
        return {"run": key_of(list(self.wildcards.values())), "display": self.display}

    def report_folders(self, scope: str = "all") -> list[Path]:
        """Where the last results of a run lie. All others are reached through their records."""
        page = RESULTS / WHOLE / self.whole["run"] / "render_report" / f"{scope}-{self.display}"
        names = {one.name: self.wildcards[one.name]["summary"] for one in self.studies_of(scope)}
        own = (
            self.home(name) / f"write_documents/all-{key}_{self.display}"
            for name, key in names.items()
        )
        return [page, *own]

    def studies_of(self, scope: str) -> list[Study]:
        """`scope` is "all", or "<study>.alone"."""
        return [one for name, one in self.studies.items() if scope in ("all", f"{name}.alone")]

    def home(self, study: str) -> Path:
        return RESULTS / study / self.wildcards[study]["data"]

    @property
    def private_sources(self) -> list[dict[str, str]]:
        """The raw files that only this folder has: not those with an address and a hash."""
        public = {
            study.config.data.path for study in self.studies.values() if study.config.data.url
        }
        raws = {raw["path"]: raw for own in self.sources.values() for raw in own.values()}
        return [raw for path, raw in raws.items() if path not in public]

    @property
    def custom_code(self) -> LocalCode:
        """The files in this folder that custom models are made of."""
        models = (model for study in self.studies.values() for model in study.all_models.values())
        return local_code(plain(model.keys) for model in models)


def _sources(study: Study) -> dict[str, dict[str, str]]:
    data, external = study.config.data, study.config.external
    if data.url and data.sha256 and not Path(data.path).exists():
        found = {"table": {"path": data.path, "sha256": data.sha256}}  # It will be downloaded.
    else:
        found = {"table": _source(data.path, f"{study.home}.data")}
    study.require_fitting_source()
    if data.sha256 not in (None, found["table"]["sha256"]):
        raise RoughdxError(f"{data.path} does not have the sha256 of {study.home}.data.sha256.")
    if external and external.path:
        found["external"] = _source(external.path, f"{study.home}.external")
        if found["external"]["sha256"] == found["table"]["sha256"] and external.sheet == data.sheet:
            raise RoughdxError(
                f"{PARAMS}: {study.home}.external.path: this is the study's own table."
            )
    return found


def _source(path: str, home: str) -> dict[str, str]:
    if not Path(path).exists():
        raise RoughdxError(
            f"{PARAMS}: {home}.path: there is no file {path}. "
            "Paths start at the folder of params.yaml. If the file is under DVC, run `dvc pull`; "
            "`dvc exp run --temp` sees it only after `dvc add`."
        )
    return source(path)
