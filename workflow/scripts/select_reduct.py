"""Select a reduct on the training rows of each split."""

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.models.preparation import impute
from roughdx.provenance.records import write_json

job = current_job()
cases = Cases.load(job.inputs["cases"])
splits, reducts = Splits.load(job.inputs["splits"], cases), {}
known = outcome_of(cases).known
for split in job.counting(splits, len(splits)):
    selector = job.params["settings"].build(cases, split.name)
    rows = split.train[known[split.train]]
    selector.fit(impute(cases.X[rows], cases.categorical), cases.y[rows], cases.groups[rows])
    reducts[split.name] = selector.get_support(indices=True).tolist()
write_json(job.out / "reducts.json", reducts)
