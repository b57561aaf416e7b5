"""Publish the run whose key is given, if it is still the run that the folder asks for."""

import sys

from roughdx.config import load_params
from roughdx.errors import RoughdxError, explained
from roughdx.planning.run import Plan
from roughdx.provenance.ledger import REPORTS
from roughdx.provenance.publish import PREVIEWS, prune, publish

with explained():
    key, *alone = sys.argv[1:]
    plan = Plan(load_params())
    steps = plan.previews.get(alone[0], plan.steps) if alone else plan.steps
    if steps[-1].key != key:
        raise RoughdxError(
            "Params, data, code or libraries changed during the run. "
            "Nothing was published; run again."
        )
    target = PREVIEWS / alone[0] if alone else REPORTS
    publish([step.folder for step in steps], target)
    if not alone:
        prune({step.home for step in steps})
    print(f"Published {target}/report.html and {target}/metrics.json.")
