import sys
from pathlib import Path

# A checkout runs its own code, whichever copy of roughdx is installed.
sys.path.insert(0, str(Path(str(workflow.current_basedir), "src")))

import snakemake.benchmark

from roughdx.errors import explained
from roughdx.launch import Launch

# Sampling every process's memory twice a second would cost a tenth of a short run.
snakemake.benchmark.BENCHMARK_INTERVAL_SHORT = 30

with explained():
    launch = Launch(overrides=config, shell=shell)


wildcard_constraints:
    study=r"\w+",
    data="[0-9a-f]+",
    name=r"[\w.]+",
    key="[0-9a-f]+",


onstart:
    with explained():
        launch.start()


include: "workflow/rules/prepare.smk"
include: "workflow/rules/reduct.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/external.smk"
include: "workflow/rules/report.smk"


# With no output this always runs. The files in reports/ are not outputs, because Snakemake
# deletes those before a job starts.
rule all:
    input:
        launch.targets(),
    log:
        "logs/publish.log",
    localrule: True
    shell:
        launch.publishing()
