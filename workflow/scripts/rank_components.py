"""Rank, grow and choose principal components for one classifier, in each training fold."""

from functools import partial

from roughdx.evaluation.calls import CALLS
from roughdx.evaluation.splits import Splits
from roughdx.experiments.ranking import ranking_calls
from roughdx.provenance.job import running
from roughdx.provenance.records import write_json
from roughdx.recipes import build_model
from roughdx.tables.cases import Cases

with running() as job:
    p, cases = job.params, Cases.load(job.inputs["cases"])
    splits = Splits.load(job.inputs["splits"], cases, p["repeats"])
    build = partial(build_model, job.name, p, cases)
    counted = job.counting(splits, len(splits))
    calls, notes = ranking_calls(build, cases, counted, p["rankings"], p["components"])
    calls.write_parquet(job.out / CALLS)
    write_json(job.out / "notes.json", notes)
