"""A made-up cohort with follow-up: tied times, a competing event, three sites, and another
region that is kept for external validation."""

import numpy as np
import polars as pl
from project import Project

HORIZON = 36
RELAPSE, DEATH, CENSORED = "relapse", "death", "alive"


def table(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    age, marker = rng.normal(60, 10, rows).round(), rng.lognormal(0, 0.5, rows).round(3)
    smoker = rng.random(rows) < 0.4
    times = [
        rng.uniform(6, 90, rows),
        rng.exponential(110 / (marker**1.6 * np.exp(0.7 * smoker))),
        rng.exponential(250 / np.exp((age - 60) / 15)),
    ]
    return pl.DataFrame(
        {
            "patient": [f"P{number}" for number in range(1001, 1001 + rows)],
            "age": age,
            "marker": pl.Series(marker).set(pl.Series(rng.random(rows) < 0.05), None),
            "smoker": np.where(smoker, "yes", "no"),
            "site": rng.choice(["north", "south", "west"], rows),
            "region": np.where(np.arange(rows) < 0.7 * rows, "a", "b"),
            "months": np.ceil(np.min(times, axis=0)).astype(int),
            "status": np.array([CENSORED, RELAPSE, DEATH])[np.argmin(times, axis=0)],
        }
    )


def make(folder):
    folder.mkdir()
    table().write_csv(folder / "cases.csv")
    Project(folder).call(
        *("roughdx", "init", "cohort", "--data", "cases.csv", "--id", "patient"),
        *("--label", "status", "--positive", RELAPSE, "--competing", DEATH),
        *("--time", "months", "--horizon", HORIZON),
    )
    project = Project(folder / "cohort")
    project.edit("params.yaml", "folds: 10\n  repeats: 5", "folds: 3\n  repeats: 2")
    text = (project / "params.yaml").read_text().partition("    models: [")[0]
    text += "    models: [cox, logistic, points]\n"
    text += "    threshold: {sensitivity: 0.8, models: [cox]}\n"
    text += "    external: {column: region, values: [b]}\n"
    text += "    subgroups: [smoker]\n    site: site\n    prevalence: 0.2\n"
    (project / "params.yaml").write_text(text)
    project.run()
    project.commit()
