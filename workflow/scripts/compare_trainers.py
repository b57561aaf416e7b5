"""Train one GA-BP model with every trainer, on the folds of the first repeat."""

from roughdx.evaluation.calls import CALLS
from roughdx.evaluation.splits import Splits
from roughdx.experiments.trainers import trainer_calls
from roughdx.findings.trainers import trainer_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.recipes import build_model
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    splits = Splits.load(job.inputs["splits"], cases, repeats=1)

    def build(split: str, **settings: object) -> object:
        return build_model(job.name, job.params | settings, cases, split)

    calls, fits = trainer_calls(build, cases, job.counting(splits, len(splits)))
    calls.write_parquet(job.out / CALLS)
    save_tables(job.out, trainer_tables(job.study, job.name, calls, fits))
