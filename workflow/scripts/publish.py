"""Publish the results that are named, if they are still those that the folder asks for."""

import sys
from pathlib import Path

from roughdx.errors import explained
from roughdx.jobs.finish import finish_run

with explained():
    scope, run_key, *folders = sys.argv[1:]
    print(*finish_run(scope, run_key, list(map(Path, folders))), sep="\n")
