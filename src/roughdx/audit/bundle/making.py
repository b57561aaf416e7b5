"""Gather a verified run into a Workflow Run RO-Crate."""

import io
import json
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rocrate.model import ContextEntity, SoftwareApplication
from rocrate.rocrate import ROCrate

from roughdx.audit import links, tries
from roughdx.audit.artifacts import NOT_RUN, has_run
from roughdx.audit.bundle.dictionaries import name_in_bundle, recorded_dictionaries, recorded_tables
from roughdx.audit.bundle.manuscript import manuscripts
from roughdx.audit.bundle.opening import CODE, METADATA, require_small
from roughdx.audit.rerun import tries_behind
from roughdx.config.params import load_params
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.archives import UNDATED, zipped
from roughdx.provenance.environment import REQUIREMENTS, requirements
from roughdx.provenance.keys import HOME, PACKAGE, code_files
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.publish import published_files
from roughdx.provenance.records import MODELS, intact_lineage
from roughdx.provenance.summaries import plot_files
from roughdx.provenance.tries import TRIES
from roughdx.settings import PARAMS

PROFILES = {
    "https://w3id.org/ro/wfrun/process/0.5": "Process Run Crate",
    "https://w3id.org/ro/wfrun/workflow/0.5": "Workflow Run Crate",
    "https://w3id.org/workflowhub/workflow-ro-crate/1.0": "Workflow RO-Crate",
}
ABOUT = (
    "A comparison of diagnostic models: its report and draft, every reported number with its "
    "lineage, the settings, the code, the package versions and the hashes of the data. Check it "
    "with `roughdx verify`. Its date is a placeholder, so that one run always gives the same bytes."
)
LOGGER = "snakemake_logger_plugin_roughdx/__init__.py"
PYPROJECT = """[project]
name = "roughdx"
version = "{}"
scripts.roughdx = "roughdx.cli:main"

[tool.hatch.build.targets.wheel]
packages = ["roughdx", "snakemake_logger_plugin_roughdx"]

[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""


def bundle(with_patients: bool) -> bytes:
    ledger, keys = Ledger.load(), RunKeys(load_params())
    if not has_run(ledger):
        raise RoughdxError(f"{NOT_RUN}.")
    links.raw_files(ledger)
    links.settings(ledger, keys)
    links.artifacts(ledger, keys)
    links.copies(keys)
    list(tries.recounted(ledger))
    results = ["report.html", "metrics.json", LEDGER, *plot_files(ledger)]
    paths = {path.as_posix(): path for path in (PARAMS, *(REPORTS / name for name in results))}
    paths |= {CODE + name: path for name, path in code_files().items()}
    shipped = [HOME / "params.yaml", *sorted(HOME.glob("profiles/*/*.yaml"))]
    paths |= {CODE + path.relative_to(HOME).as_posix(): path for path in shipped}
    paths[f"code/{LOGGER}"] = PACKAGE.parent / LOGGER
    for study, raw in recorded_dictionaries(ledger).items():
        paths[name_in_bundle(study, raw)] = Path(raw["path"])
    custom = keys.custom_code
    for path in custom.modules + (custom.data if with_patients else []):  # Data may be patients'.
        paths[f"custom/{path.as_posix()}"] = path
    paths |= _patient_files(ledger, keys) if with_patients else {}
    require_small("The bundle", [path.stat().st_size for path in paths.values()])
    files = {name: path.read_bytes() for name, path in paths.items()}
    files |= manuscripts(ledger)
    files[TRIES.as_posix()] = tries_behind(ledger, Path.read_bytes)
    files["code/pyproject.toml"] = PYPROJECT.format(ledger.libraries["roughdx"]).encode()
    files[REQUIREMENTS.name] = requirements("./code").encode()
    files = dict(sorted(files.items()))
    metadata = json.dumps(_crate(ledger, files).metadata.generate(), indent=1, sort_keys=True)
    return zipped({METADATA: metadata.encode()} | files)


def _patient_files(ledger: Ledger, keys: RunKeys) -> dict[str, Path]:
    records = intact_lineage(keys.report_folders())
    paths = {f"{REPORTS}/{name}": path for name, path in published_files(records).items()}
    paths |= {f"{MODELS}/{name}": path for name, path in published_files(records, MODELS).items()}
    for raw in recorded_tables(ledger):
        home = Path(raw["path"])
        for path in (entry for entry in (home, *home.rglob("*")) if entry.is_file()):
            paths[f"data/{raw['sha256'][:8]}/{path.relative_to(home.parent).as_posix()}"] = path
    return paths


def _crate(ledger: Ledger, files: dict[str, bytes]) -> ROCrate:
    crate, main = ROCrate(version="1.1"), CODE + "Snakefile"
    crate.metadata.extra_contexts.append("https://w3id.org/ro/terms/workflow-run/context")
    crate.name, crate.description = f"roughdx: {', '.join(ledger.studies)}", ABOUT
    crate.datePublished = UNDATED.date().isoformat()
    crate.license = "The code of roughdx is under the MIT licence. Ask the authors about the rest."

    def entity(id: str, kind: str, **properties: Any) -> Any:
        return crate.add(ContextEntity(crate, id, {"@type": kind, **properties}))

    crate.root_dataset["conformsTo"] = [
        entity(id, "CreativeWork", name=name, version=id.rpartition("/")[2])
        for id, name in PROFILES.items()
    ]
    added = {}
    for name, content in files.items():
        about = {
            "name": name,
            "contentSize": str(len(content)),
            "sha256": sha256(content).hexdigest(),
        }
        how = {"main": True, "lang": "snakemake", "lang_version": version("snakemake")}
        add, more = (crate.add_workflow, how) if name == main else (crate.add_file, {})
        added[name] = add(io.BytesIO(content), name, properties=about, **more)
    added[main]["softwareRequirements"] = [
        crate.add(
            SoftwareApplication(crate, f"#{name}", {"name": name, "softwareVersion": release})
        )
        for name, release in ledger.libraries.items()
    ]
    tables = [
        entity(f"#data-{at}", "PropertyValue", name=f"sha256 of {raw['path']}", value=raw["sha256"])
        for at, raw in enumerate(ledger.sources, 1)
    ]
    results = [
        item for name, item in added.items() if name.startswith((f"{REPORTS}/", f"{MODELS}/"))
    ]
    action = {
        "name": "snakemake --cores all",
        "actionStatus": "http://schema.org/CompletedActionStatus",
    }
    run = crate.add_action(added[main], "#run", [added[PARAMS.name], *tables], results, action)
    crate.root_dataset["mentions"] = [run]
    return crate
