"""The end of a run: check that nothing changed while it ran, and publish."""

from collections.abc import Iterator
from pathlib import Path

from roughdx.config.params import load_params
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.known_tries import Known, keep_run
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.publish import PREVIEWS, prune, publish, published_files, undrawn_notice
from roughdx.provenance.records import write_json
from roughdx.provenance.sharing import discard_incoming, results_lock
from roughdx.provenance.summaries import verdicts
from roughdx.report.wording import WordedFacts


def finish_run(scope: str, run_key: str, folders: list[Path], known: Known) -> Iterator[str]:
    """Publish these last results, which were planned under `run_key`, and say what they found."""
    keys = RunKeys(load_params())
    if keys.run != run_key:
        raise RoughdxError(
            "Params, data, code or libraries changed during the run. "
            "Nothing was published; run again."
        )
    target = REPORTS if scope == "all" else PREVIEWS / scope.removesuffix(".alone")
    records = publish(folders, target)
    if scope == "all":
        write_json(keys.listing, [folder.as_posix() for folder in folders])
        with results_lock():
            discard_incoming()
            prune(records)
    if notice := undrawn_notice(records):
        yield notice
    ledger = Ledger.load(target / LEDGER)
    keep_run(known, ledger, publish=scope == "all")
    yield from verdicts(WordedFacts(ledger.facts), ledger.studies)
    if "report.html" in published_files(records):
        yield f"Published {target}/report.html and {target}/metrics.json."
    else:
        yield f"Published {target}/metrics.json. To see the report, `dvc exp apply` and run again."
