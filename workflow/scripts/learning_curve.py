"""Draw one model's learning curve on one set of attributes."""

from functools import partial

from roughdx.evaluation.calls import CALLS
from roughdx.experiments.learning_curve import learning_calls, pool_and_test
from roughdx.findings.learning import learning_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.recipes import build_model
from roughdx.tables.cases import Cases

with running() as job:
    p, cases = job.params, Cases.load(job.inputs["cases"])
    model, features = job.name.split(".")
    if names := p["features"][features]:
        cases = cases.keeping(cases.columns(names, "learning_curve.features"))
    whole = pool_and_test(cases, p["pool"], p["test"], p["in_file_order"], p["seed"])
    build = partial(build_model, model, p, cases)
    sizes = range(p["step"], p["pool"] + 1, p["step"])
    calls = learning_calls(
        build, cases, whole, job.counting(sizes, len(sizes)), p["draws"], p["seed"]
    )
    calls.write_parquet(job.out / CALLS)
    about = {key: p[key] for key in ("pool", "test", "draws")}
    about |= {"model": model, "features": features, "attributes": len(cases.features)}
    about["order"] = "in the file's order" if p["in_file_order"] else "at random"
    save_tables(job.out, learning_tables(job.study, about, calls))
