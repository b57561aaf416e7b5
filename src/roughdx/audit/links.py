"""The chain of hashes, from raw files and settings to the files in reports/."""

from pathlib import Path

from roughdx.audit.artifacts import checked_output
from roughdx.audit.changes import basis, changes, current_basis
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.keys import file_hash, source
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.publish import published_files
from roughdx.provenance.records import MODELS, intact_lineage
from roughdx.provenance.versioning import in_git, is_recorded

AGAIN = "Run `snakemake --cores all`, or undo the change."


def raw_files(ledger: Ledger) -> str:
    for raw in ledger.sources:
        if not Path(raw["path"]).exists():
            raise RoughdxError(f"{raw['path']} is missing. If it is under DVC, run `dvc pull`.")
        if source(raw["path"]) != raw:
            raise RoughdxError(f"{raw['path']} is not the data that the reports are of. {AGAIN}")
    return f"raw inputs have their recorded hashes: {len(ledger.sources)}"


def versions(keys: RunKeys) -> str:
    if not in_git():
        return "this folder is not under git, so no commit has to give the data back"
    for raw in (raw for raw in keys.private_sources if not is_recorded(raw)):
        raise RoughdxError(
            f"{raw['path']} is not the data that DVC has recorded, so no commit can give it back. "
            f"Run `dvc add {raw['path']}`, and commit."
        )
    return "DVC or git has recorded each raw input that has no public address"


def settings(ledger: Ledger, keys: RunKeys, same_libraries: bool = True) -> str:
    for id in (id for id in ledger.steps if id.partition("/")[0] in keys.studies):
        for change in changes(basis(ledger, [id]), current_basis(ledger, [id], keys)):
            if change.kind == "code":
                raise RoughdxError(
                    "The code changed since the run: roughdx was upgraded or edited. Run "
                    "`snakemake --cores all`, or go back to the version that made the reports."
                )
            if change.kind != "library" or same_libraries:
                place = "The library" if change.kind == "library" else "params.yaml:"
                raise RoughdxError(
                    f"{place} {change.name} is {change.new!r}, but the reports were made with "
                    f"{change.old!r}. {AGAIN}"
                )
    # No step that ran has changed, but others may be asked for.
    then, now = ledger.settings, keys.settings
    for study in (study for study in then | now if then.get(study) != now.get(study)):
        raise RoughdxError(
            f"params.yaml asks for other results of {study} than the reports have. {AGAIN}"
        )
    rest = ", the code and the library versions" if same_libraries else " and the code"
    return f"params.yaml{rest} are those of all {len(ledger.steps)} steps"


def artifacts(ledger: Ledger, keys: RunKeys) -> str:
    records = intact_lineage(keys.report_folders())
    _require_same(REPORTS / LEDGER, published_files(records)[LEDGER])
    for step in ledger.steps.values():
        for name in step["outputs"]:
            checked_output(step, name)
    files = sum(len(record["outputs"]) for record in records)
    return f"{files} artifacts have their recorded hashes, and were made from the recorded inputs"


def copies(keys: RunKeys) -> str:
    records = intact_lineage(keys.report_folders())
    files = {REPORTS / name: origin for name, origin in published_files(records).items()}
    files |= {Path(MODELS, name): path for name, path in published_files(records, MODELS).items()}
    for copy, origin in files.items():
        _require_same(copy, origin)
    return f"the {len(files)} files in reports/ and models/ are the ones that the run wrote"


def _require_same(copy: Path, origin: Path) -> None:
    if not copy.is_file() or file_hash(copy) != file_hash(origin):
        fault = "was changed after the run" if copy.is_file() else "is missing"
        raise RoughdxError(f"{copy} {fault}. Run `snakemake --cores all` to publish it again.")
