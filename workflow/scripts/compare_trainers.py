"""Train one GA-BP model with every trainer, on the folds of the first repeat."""

from roughdx.analyses.trainers.facts import trainer_tables
from roughdx.analyses.trainers.protocol import predict_by_trainer
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
splits = Splits.load(job.inputs["splits"], cases, repeats=1)
training = job.params["settings"]
calls, fits = predict_by_trainer(training, cases, job.counting(splits, len(splits)))
calls.write_parquet(job.out / PREDICTED_CLASSES)
save_tables(job.out, trainer_tables(job.study, training.model.name, calls, fits))
