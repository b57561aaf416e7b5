"""Check a bundle against itself and, where the data are given, against a rebuild."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from roughdx.audit import shown, tries
from roughdx.audit.bundle.dictionaries import ROLE, dictionary_copies, recorded_tables
from roughdx.audit.bundle.manuscript import check_manuscripts
from roughdx.audit.bundle.opening import CODE, Bundle
from roughdx.audit.bundle.other_software import disagreement
from roughdx.audit.bundle.settings import rebuilding, require_recorded
from roughdx.audit.committed import fact_hashes
from roughdx.audit.rerun import first_changed_fact, rebuilt, tries_behind
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import code_digest, software, source
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger


def self_checks(bundle: Bundle) -> list[str]:
    """Check a bundle against itself, and return the findings or raise an error with all faults."""
    faults, findings = (
        bundle.faults,
        [f"all {len(bundle.listed)} files have the hashes that the crate lists"],
    )
    try:
        findings += _consistency_checks(bundle)
    except RoughdxError as error:
        faults.append(str(error))
    except (LookupError, TypeError, ValueError, AttributeError):
        faults.append(f"{REPORTS / LEDGER} is damaged.")
    if faults:
        raise RoughdxError("\n".join(dict.fromkeys(faults[:20])))
    return findings


def _code(bundle: Bundle) -> dict[str, str]:
    files = ((name, content) for name, content in bundle.files.items() if name.startswith(CODE))
    return {name.removeprefix(CODE): sha256(content).hexdigest() for name, content in files}


def is_drawn_alike(bundle: Bundle) -> bool:
    """Whether the installed code can draw the bundle's report again, to check all of it."""
    installed = software(report=True)
    pinned = bundle.read(Path("requirements.txt")).decode(errors="replace").split()
    libraries = (
        f"{name}=={release}" for name, release in installed["libraries"].items() if name != "python"
    )
    recorded = code_digest(_code(bundle), report=True), bundle.ledger.code
    return recorded == (installed["code"], software()["code"]) and set(libraries) <= set(pinned)


def _consistency_checks(bundle: Bundle) -> Iterator[str]:
    ledger = bundle.ledger
    yield shown.metrics_file(ledger, bundle.read)
    yield shown.plots(ledger, bundle.read)
    yield shown.report(ledger, bundle.read, whole=is_drawn_alike(bundle))
    yield from check_manuscripts(bundle, whole=is_drawn_alike(bundle))
    yield fact_hashes(ledger)
    if ledger.code == software()["code"]:  # Other code may correct a winner in another way.
        yield from tries.recounted(ledger, bundle.read)
    if code_digest(_code(bundle)) != ledger.code:
        raise RoughdxError(f"{CODE} is not the code that {LEDGER} records.")
    yield f"the part of {CODE} that computes numbers has the hash of the code that ran"
    yield require_recorded(bundle)


def supplied(ledger: Ledger, data: list[Path]) -> dict[str, Path]:
    """Key the auditor's files by their hashes, refusing any that the ledger does not record."""
    by_hash = {source(str(path))["sha256"]: path for path in data}
    for digest in by_hash.keys() - {raw["sha256"] for raw in ledger.sources}:
        wanted = "".join(f"\n  {raw['sha256']}  {raw['path']}" for raw in ledger.sources)
        raise RoughdxError(
            f"{by_hash[digest]} is not a table of this bundle. Its sha256 is {digest}, and the "
            f"numbers are of:{wanted}\nEven saving a table again changes its hash."
        )
    return by_hash


def lacking(ledger: Ledger, data: dict[str, Path]) -> dict[str, list[dict[str, str]]]:
    """For each study that cannot be rebuilt, the raw files that it needs."""
    needs = {
        study: [raw for raw in recorded_tables(ledger.of([study])) if raw["sha256"] not in data]
        for study in ledger.studies
    }
    return {study: raws for study, raws in needs.items() if raws}


def differences(bundle: Bundle) -> str:
    """How the installed software differs from that of the run, and how to get that."""
    now, ledger = software(), bundle.ledger
    differing = ["the code of roughdx"] if now["code"] != ledger.code else []
    differing += [
        f"{name} ({now['libraries'].get(name, 'absent')} here, {then} then)"
        for name, then in ledger.libraries.items()
        if now["libraries"].get(name) != then
    ]
    if not is_drawn_alike(bundle):
        differing.append("what draws the report")
    if not differing:
        return ""
    return (
        f"These differ from the run: {', '.join(differing)}. To get the recorded ones, unpack the "
        f"bundle, review its folder code/, and with Python {ledger.libraries.get('python')} run "
        "`pip install -r requirements.txt` there, in a new environment."
    )


def rebuild(bundle: Bundle, data: dict[str, Path], allow_custom: bool) -> str:
    ledger, absent = bundle.ledger, lacking(bundle.ledger, data)
    studies = [study for study in ledger.studies if study not in absent]
    if not studies:
        names = ", ".join(dict.fromkeys(raw["path"] for raws in absent.values() for raw in raws))
        raise RoughdxError(f"No study has all its tables. Also give --data for {names}.")
    places: dict[tuple[str, str], Any] = {
        (id.partition("/")[0], role): data[raw["sha256"]]
        for id, step in ledger.of(studies).steps.items()
        for role, raw in step["sources"].items()
        if role != ROLE
    }
    with dictionary_copies(bundle) as copies:
        places |= {(study, ROLE): copies[study] for study in studies if study in copies}
        params, links = rebuilding(bundle, places, allow_custom)
        counted = tries_behind(ledger, bundle.read)
        with rebuilt(params, links, counted, own_modules=allow_custom) as folder:
            again = Ledger.load(folder / REPORTS / LEDGER)
    recorded = ledger.of(studies)
    if (again.code, again.libraries) != (ledger.code, ledger.libraries):
        if fault := disagreement(recorded, again):
            raise RoughdxError(fault)
    elif fault := first_changed_fact(recorded, again):
        raise RoughdxError(f"A rebuild gives other numbers: {fault}")
    for id, fact in again.facts.items() if again.code == ledger.code else ():
        if id not in ledger.facts or ledger.facts[id].about != fact.about:
            raise RoughdxError(f"A rebuild gives {id} another label or definition.")
    count = len(recorded.facts)
    return f"a rebuild of {', '.join(studies)} from the data gives the same {count:,} facts"
