import sys
from pathlib import Path

HERE = Path(str(workflow.current_basedir))
# A checkout runs its own code, whichever copy of roughdx is installed.
sys.path.insert(0, str(HERE / "src"))

from roughdx.errors import explained
from roughdx.jobs.graph import Snakemake
from roughdx.jobs.plan import Plan

# Each rule file asks for this plan with `Plan.current()`.
with explained():
    Plan(Snakemake(workflow, rules, shell), overrides=config)


# `data` is the key of a study's table, `run` that of everything, and `key` that of one result.
wildcard_constraints:
    **dict.fromkeys(("data", "run", "key"), "[0-9a-f]+"),
    **dict.fromkeys(("model", "scheme", "setting", "features"), r"\w+"),
    study=r"[a-z]\w*",
    scope=r"[\w.]+",
    part=r"(?:\.\w+)?",


for rule_file in sorted(HERE.glob("workflow/rules/**/*.smk")):

    include: rule_file


workflow.default_target = "all"
