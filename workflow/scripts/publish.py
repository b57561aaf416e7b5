"""Publish the run whose key is given, if it is still the run that the folder asks for."""

import sys

from roughdx.config import load_params
from roughdx.errors import RoughdxError, explained
from roughdx.plan import Plan
from roughdx.provenance.publish import prune, publish

with explained():
    plan = Plan(load_params())
    if plan.report.key != sys.argv[1]:
        raise RoughdxError(
            "Params, data, code or libraries changed during the run. "
            "Nothing was published; run again."
        )
    publish([step.folder for step in plan.steps])
    prune({step.home for step in plan.steps})
    print("Published reports/report.html and reports/metrics.json.")
