"""Run all checks from the raw files onwards, so that the first to fail is the first broken link."""

from collections.abc import Iterator

from roughdx.audit import links, records, shown, tries
from roughdx.audit.artifacts import NOT_RUN, has_run
from roughdx.audit.rerun import rerun
from roughdx.config.params import load_params
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.ledger import Ledger


def verify(rebuild: bool) -> Iterator[str]:
    """Yield what each check found in order, and raise at the first fault."""
    ledger = Ledger.load()
    has_results = has_run(ledger)
    if not has_results and not rebuild:
        raise RoughdxError(
            f"{NOT_RUN}, or use `roughdx verify --rerun`. Both need the data, from `dvc pull`, and "
            "the run's packages. Without the data, ask the authors for a `roughdx bundle`."
        )
    yield links.raw_files(ledger)
    params = load_params()
    keys = RunKeys(params)
    yield links.settings(ledger, keys, same_libraries=has_results)
    yield links.versions(keys)
    if has_results:
        yield links.artifacts(ledger, keys)
        raw = {study: records.raw_cases(ledger, params.study(study)) for study in ledger.studies}
        yield records.labels(ledger, raw)
        yield records.splits(ledger, raw)
        for study in ledger.studies:
            yield from records.weights(f"the predictions of {study}", raw[study])
            yield from records.external_set(ledger, params.study(study))
            yield from records.groups(ledger, params.study(study), raw[study])
        yield records.metrics(ledger)
    yield from tries.recounted(ledger)
    yield from tries.uncounted(ledger)
    yield shown.metrics_file(ledger)
    yield shown.plots(ledger)
    if has_results:
        yield shown.report(ledger)
        yield links.copies(keys)
    if rebuild:
        yield rerun(ledger)
