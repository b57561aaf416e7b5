"""Check the reported count of tries, and its correction, against the file of tries."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from roughdx.analyses.try_counts import count_tables, counted_ids
from roughdx.audit.rerun import first_changed_fact
from roughdx.errors import RoughdxError
from roughdx.provenance.known_tries import known_tries
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.tries import TRIES, counted_tries, external_keys, tries_of, with_run

AGAIN = "Restore it from git, or run `snakemake --cores all`."


def _from_disk(path: Path) -> bytes:
    if not path.is_file():
        raise RoughdxError(f"{path} is missing, and the report counts its tries. {AGAIN}")
    return path.read_bytes()


def recounted(ledger: Ledger, read: Callable[[Path], bytes] = _from_disk) -> Iterator[str]:
    """Work out the facts about tries again. A run from before they were counted has none."""
    if not (ids := counted_ids(ledger.facts)):
        return
    listed, runs = counted_tries(read(TRIES), ids), list(tries_of(ledger))
    if len(listed) < len(ids):
        raise RoughdxError(
            f"{TRIES} lacks {len(ids) - len(listed)} of the tries that the report counts. {AGAIN}"
        )
    tries = with_run(listed, runs)
    for study in (study for study in ledger.studies if f"{study}/count_tries/all" in ledger.tables):
        step = f"{study}/count_tries/all"
        tables = count_tables(
            study,
            [tried for tried in tries if tried.study == study],
            [tried for tried in runs if tried.study == study],
            ledger.steps[step]["params"]["evaluation.primary"],
            external_keys(ledger, study),
        )
        reported, again = (
            Ledger(ledger.code, ledger.libraries, {}, {step: facts})
            for facts in (ledger.tables[step], [asdict(table) for table in tables])
        )
        if fault := first_changed_fact(reported, again):
            raise RoughdxError(f"{TRIES} does not give the reported figures: {fault} {AGAIN}")
    yield f"the counts and corrections follow from the tries in {TRIES}: {len(ids):,}"


def uncounted(ledger: Ledger) -> Iterator[str]:
    """Say whether this copy knows of tries that the report left out. The report is still true."""
    if not (ids := counted_ids(ledger.facts)):
        return
    studies = ledger.studies
    if more := sum(tried.study in studies and tried.id not in ids for tried in known_tries()):
        yield (
            f"the report is right for the tries that it counts, BUT it leaves out {more:,} of the "
            "tries known here. Run `snakemake --cores all` to correct for those too"
        )
    else:
        yield "the report counts every try known here; any that were never shared cannot be counted"
