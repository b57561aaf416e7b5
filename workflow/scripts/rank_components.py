"""Rank, grow and choose principal components for one classifier, in each training fold."""

from functools import partial

from roughdx.analyses.ranking.protocol import predict_by_ranking
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.provenance.records import write_json

job = current_job()
(config, training), cases = job.params["settings"], Cases.load(job.inputs["cases"])
splits = Splits.load(job.inputs["splits"], cases, config.repeats)
build = partial(training.build, cases)
counted = job.counting(splits, len(splits))
calls, notes = predict_by_ranking(build, cases, counted, config.rankings, config.components)
calls.write_parquet(job.out / PREDICTED_CLASSES)
write_json(job.out / "notes.json", notes)
