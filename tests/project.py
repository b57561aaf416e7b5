"""A folder in which tests run the real workflow, on a small configuration."""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data/samples/breast-cancer-wisconsin.data"
DEFAULTS = YAML(typ="safe").load(ROOT / "params.yaml")
# Tests copy the tables to other folders and change their columns. Those of dictionaries add them.
for shipped in DEFAULTS["studies"].values():
    shipped["data"].pop("dictionary", None)
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
    **{f"GIT_{who}_NAME": "Test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}
CODE = ("Snakefile", "workflow", "profiles", "src", "dvc.yaml", "dvc.lock", ".gitignore")
CODE += (".dvc/config", ".dvc/.gitignore", ".dvcignore")


def small(*models, **study):
    """The Wisconsin study on three folds, with its table in data/raw/."""
    data = DEFAULTS["studies"]["wisconsin"]["data"] | {"path": "data/raw/cases.csv"}
    return copy.deepcopy(
        {
            "seed": 1,
            "evaluation": {"folds": 3, "repeats": 2},
            "network": {"hidden": 3, "epochs": 30},
            "ga": {"population": 8, "generations": 4},
            "models": {name: DEFAULTS["models"][name] for name in models},
            "studies": {"wisconsin": {"data": data, **study}},
        }
    )


def whole_study():
    """Enough to fill every section of the report."""
    holdout = DEFAULTS["studies"]["wisconsin"]["holdout"]
    params = small(
        *holdout["models"],
        *("rule_network", "hidden_reduct"),
        holdout=holdout | {"repeats": 3, "models": ["rs_ga_bp"]},
        networks={"variants": {"rough_neuron_x": {"kind": "rough_neuron", "links": "excitatory"}}},
        claims=["rs_ga_bp", "rough_networks"],
    )
    params["studies"]["wisconsin"]["models"] = list(params["models"])
    params["models"] |= {name: DEFAULTS["models"][name] for name in ("naive_bayes", "binary_ga_bp")}
    wdbc, thyroid = (copy.deepcopy(DEFAULTS["studies"][name]) for name in ("wdbc", "thyroid"))
    wdbc["learning_curve"] |= {"step": 100, "draws": 3, "features": {"all": None}}
    wdbc["ranking"] |= {"models": ["naive_bayes"], "components": 3}
    for name, study in (("wdbc", wdbc), ("thyroid", thyroid)):
        study["data"]["path"] = f"data/raw/{name}.csv"
        params["studies"][name] = study | {"models": ["naive_bayes"]}
    params["tuning"] = {"folds": 2}
    params["models"] |= {"auto": {"kind": "auto"}}
    params["models"] |= {"rs_tuned": {"kind": "bp", "inputs": "reduct", "epochs": [5, 20]}}
    params["studies"]["wdbc"] |= {
        "models": ["naive_bayes", "rs_tuned", "auto"],
        "threshold": {"sensitivity": 0.95, "models": ["auto"]},
        "external": {"path": "data/raw/wdbc_later.csv"},
    }
    return params


class Project:
    def __init__(self, folder, variables=None):
        self.folder, self.variables = Path(folder), variables or {}

    @classmethod
    def make(cls, folder, params, own_code=False):
        """Without `own_code` it runs the checkout's Snakefile, whose kernels are compiled."""
        project = cls(folder)
        (project / "data/raw").mkdir(parents=True)
        shutil.copy(SAMPLE, project / "data/raw/cases.csv")
        for name in params["studies"].keys() & {"wdbc", "thyroid"}:
            shutil.copy(SAMPLE.with_name(f"{name}.csv"), project / "data/raw")
        if "external" in params["studies"].get("wdbc", ()):
            header, *lines = (project / "data/raw/wdbc.csv").read_text().splitlines(keepends=True)
            (project / "data/raw/wdbc.csv").write_text(header + "".join(lines[:500]))
            (project / "data/raw/wdbc_later.csv").write_text(header + "".join(lines[500:]))
        project.write_params(params)
        for name in CODE if own_code else ():
            (project / name).parent.mkdir(exist_ok=True)
            if (ROOT / name).is_dir():
                skip = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, project / name, ignore=skip)
            else:
                shutil.copy(ROOT / name, project / name)
        return project

    def __truediv__(self, name):
        return self.folder / name

    def copy(self, folder, without=()):
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns(*without))
        return Project(folder, self.variables)

    def write_params(self, params):
        yaml = YAML(typ="safe")
        yaml.sort_base_mapping_type_on_output = False
        yaml.dump(params, self / "params.yaml")

    def edit(self, name, old, new):
        text = (self / name).read_text()
        assert old in text
        (self / name).write_text(text.replace(old, new, 1))

    def call(self, *command, fails=False, **variables):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=ENVIRONMENT | self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stdout
        assert not re.search(r'Traceback|File ".*", line', done.stdout), done.stdout
        return done.stdout

    def snakemake(self, cores=2):
        elsewhere = [] if (self / "Snakefile").exists() else ["-s", str(ROOT / "Snakefile")]
        return ["snakemake", *elsewhere, "--cores", str(cores)]

    def run(self, *options, cores=2, **keywords):
        return self.call(*self.snakemake(cores), *options, **keywords)

    def jobs(self, *options):
        """Run, and return the `rule/name` of each job in Snakemake's log."""
        self.run(*options)
        return self.last_jobs()

    def last_jobs(self):
        log = max((self / ".snakemake/log").iterdir()).read_text()
        return sorted(re.findall(r"output: results/\w+/\w+/(\w+/[\w.]+)[-/]", log))

    def commit(self):
        if not (self / ".git").exists():
            self.call("git", "init", "--quiet")
        self.call("git", "add", "-A")
        self.call("git", "commit", "--quiet", "--message", "Save")

    def metrics(self):
        return json.loads((self / "reports/metrics.json").read_text())

    def reports(self):
        files = (path for path in (self / "reports").rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}
