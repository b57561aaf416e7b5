"""Draw one model's learning curve on one set of attributes."""

from functools import partial

from roughdx.analyses.learning_curve.facts import learning_tables
from roughdx.analyses.learning_curve.protocol import pool_and_test, predict_by_size
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predicted_classes import PREDICTED_CLASSES
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
(config, training), cases = job.params["settings"], Cases.load(job.inputs["cases"])
features, seed = job.wildcards["features"], training.seed
if names := config.features[features]:
    cases = cases.keeping(cases.columns(names, "learning_curve.features"))
whole = pool_and_test(cases, config.pool, config.test, config.in_file_order, seed)
sizes = job.counting(config.sizes, len(config.sizes))
calls = predict_by_size(partial(training.build, cases), cases, whole, sizes, config.draws, seed)
calls.write_parquet(job.out / PREDICTED_CLASSES)
about = {"pool": config.pool, "test": config.test, "draws": config.draws}
about |= {"model": training.model.name, "features": features, "attributes": len(cases.features)}
about["order"] = "in the file's order" if config.in_file_order else "at random"
save_tables(job.out, learning_tables(job.study, about, calls))
