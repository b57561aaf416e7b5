"""Select a reduct on the training rows of each split."""

from roughdx.evaluation.splits import Splits
from roughdx.preparation import impute
from roughdx.provenance.job import running
from roughdx.provenance.records import write_json
from roughdx.recipes import build_selector
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    splits, reducts = Splits.load(job.inputs["splits"], cases), {}
    for split in job.counting(splits, len(splits)):
        selector = build_selector(job.params, cases.categorical, split.name)
        selector.fit(impute(cases.X[split.train], cases.categorical), cases.y[split.train])
        reducts[split.name] = selector.get_support(indices=True).tolist()
    write_json(job.out / "reducts.json", reducts)
