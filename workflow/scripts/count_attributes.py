"""Score a model with few attributes and with more."""

from roughdx.analyses.explain.forward_selection import fewer_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
splits = Splits.load(job.inputs["splits"], cases, repeats=1)
tables, calls = fewer_tables(job.study, cases, splits, job.params["settings"])
save_tables(job.out, tables)
calls.write_parquet(job.out / PREDICTED_CLASSES)
