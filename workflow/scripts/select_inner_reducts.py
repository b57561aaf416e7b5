"""Select a reduct on the training rows of each inner fold of each split."""

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.models.inner_reducts import inner_reducts
from roughdx.provenance.records import write_json

job = current_job()
cases = Cases.load(job.inputs["cases"])
splits = Splits.load(job.inputs["splits"], cases)
tasks = ((job.params["settings"], cases, split) for split in splits)
selected = list(job.in_parallel(inner_reducts, tasks, len(splits)))
names = (split.name for split in splits)
write_json(job.out / "reducts.json", dict(zip(names, selected, strict=True)))
