"""The chain of hashes, from raw files and settings to the files in reports/."""

from pathlib import Path

from roughdx.audit.artifacts import checked
from roughdx.errors import RoughdxError
from roughdx.planning.run import WHOLE, Plan
from roughdx.provenance.changes import basis, changes
from roughdx.provenance.keys import file_hash, source
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.publish import published_files
from roughdx.provenance.records import MODELS, RECORD, intact_record, intact_records
from roughdx.provenance.versioning import in_git, is_recorded

AGAIN = "Run `snakemake --cores all`, or undo the change."


def raw_files(ledger: Ledger) -> str:
    sources = {str(raw): raw for step in ledger.steps.values() for raw in step["sources"].values()}
    for raw in sources.values():
        if not Path(raw["path"]).exists():
            raise RoughdxError(f"{raw['path']} is missing. If it is under DVC, run `dvc pull`.")
        if source(raw["path"]) != raw:
            raise RoughdxError(f"{raw['path']} is not the data that the reports are of. {AGAIN}")
    return f"raw inputs have their recorded hashes: {len(sources)}"


def versions(plan: Plan) -> str:
    if not in_git():
        return "this folder is not under git, so no commit has to give the data back"
    for raw in (raw for raw in plan.sources if not is_recorded(raw)):
        raise RoughdxError(
            f"{raw['path']} is not the data that DVC has recorded, so no commit can give it back. "
            f"Run `dvc add {raw['path']}`, and commit."
        )
    return "DVC or git has recorded each raw input that has no public address"


def settings(ledger: Ledger, plan: Plan, same_libraries: bool = True) -> str:
    asked = {step.id: step.describe() for step in plan.steps if step.study != WHOLE}
    # Steps that both runs have go first: they can name the key that changed.
    for id in (id for id in ledger.steps if id in asked):
        then = basis([ledger.steps[id]], ledger.code, ledger.libraries)
        for change in changes(then, basis([asked[id]], **plan.software)):
            if change.kind == "code":
                raise RoughdxError(f"The code in src/ or workflow/ changed since the run. {AGAIN}")
            if change.kind != "library" or same_libraries:
                place = "The library" if change.kind == "library" else "params.yaml:"
                raise RoughdxError(
                    f"{place} {change.name} is {change.new!r}, but the reports were made with "
                    f"{change.old!r}. {AGAIN}"
                )
    for id in sorted(asked.keys() ^ ledger.steps.keys()):
        state = "asks for" if id in asked else "no longer asks for"
        raise RoughdxError(f"params.yaml {state} the step {id}, unlike the reports. {AGAIN}")
    rest = ", the code and the library versions" if same_libraries else " and the code"
    return f"params.yaml{rest} are those of all {len(asked)} steps"


def artifacts(ledger: Ledger, plan: Plan) -> str:
    if not (plan.report.folder / RECORD).exists():
        raise RoughdxError(
            f"{plan.report.folder} is missing: the order of params.yaml or the report's code "
            f"changed since the run. {AGAIN}"
        )
    collected = intact_record(plan.report.inputs["facts"].folder)
    _same(REPORTS / LEDGER, published_files([collected])[LEDGER])
    for step in ledger.steps.values():
        for name in step["outputs"]:
            checked(step, name)
    records = intact_records([step.folder for step in plan.steps])
    files = sum(len(record["outputs"]) for record in records)
    return f"{files} artifacts have their recorded hashes, and were made from the recorded inputs"


def copies(plan: Plan) -> str:
    records = [intact_record(step.folder) for step in plan.steps]
    files = {REPORTS / name: origin for name, origin in published_files(records).items()}
    files |= {Path(MODELS, name): path for name, path in published_files(records, MODELS).items()}
    for copy, origin in files.items():
        _same(copy, origin)
    return f"the {len(files)} files in reports/ and models/ are the ones that the run wrote"


def _same(copy: Path, origin: Path) -> None:
    if not copy.is_file() or file_hash(copy) != file_hash(origin):
        fault = "was changed after the run" if copy.is_file() else "is missing"
        raise RoughdxError(f"{copy} {fault}. Run `snakemake --cores all` to publish it again.")
