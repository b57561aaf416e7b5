"""Publish the results that are named, if they are still those that the folder asks for."""

import sys
from pathlib import Path

from roughdx.config.params import load_params
from roughdx.errors import RoughdxError, explained
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.publish import PREVIEWS, prune, publish, undrawn_notice
from roughdx.provenance.summaries import verdicts

with explained():
    scope, *files = sys.argv[1:]
    keys = RunKeys(load_params())
    ends = keys.report_folders(scope)
    if not all(any(map(Path(file).is_relative_to, ends)) for file in files):
        raise RoughdxError(
            "Params, data, code or libraries changed during the run. "
            "Nothing was published; run again."
        )
    target = REPORTS if scope == "all" else PREVIEWS / scope.removesuffix(".alone")
    records = publish(ends, target)
    if scope == "all":
        prune(records)
    if notice := undrawn_notice(records):
        print(notice)
    print(*verdicts(Ledger.load(target / LEDGER)), sep="\n")
    print(f"Published {target}/report.html and {target}/metrics.json.")
