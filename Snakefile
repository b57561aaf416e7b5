import sys
from pathlib import Path

HERE = Path(str(workflow.current_basedir))
# A checkout runs its own code, whichever copy of roughdx is installed.
sys.path.insert(0, str(HERE / "src"))

from roughdx.errors import explained
from roughdx.jobs.needs import Needs
from roughdx.jobs.run import Run, by_step

with explained():
    jobs = Run(workflow, overrides=config, shell=shell)

# `data` is the key of a study's table, the way it is read, the code and the libraries.
RESULTS, LOGS = "results/{study}/{data}/", "logs/{study}/{data}/"
# Functions from a study to the results whose facts it reports. Each rule file adds its own.
REPORTED = []


def study(wildcards):
    return jobs.studies[wildcards.study]


def shape(wildcards):
    return jobs.shape(study(wildcards))


def scoring(wildcards):
    """What a job needs that reads the cases and every model's predictions."""
    own = study(wildcards)
    return Needs.to_read(shape(wildcards), len(own.all_models) * own.evaluation.repeats)


wildcard_constraints:
    **dict.fromkeys(
        ("data", "design", "settings", "summary", "outside", "run", "display"), "[0-9a-f]+"
    ),
    study=r"[a-z]\w*",
    model=r"\w+",
    scheme=r"\w+",
    scope=r"[\w.]+",


include: "workflow/rules/prepare.smk"
include: "workflow/rules/train.smk"


for analysis in sorted(HERE.glob("workflow/rules/analyses/*.smk")):

    include: analysis


include: "workflow/rules/report.smk"


workflow.default_target = "all"
