"""A made-up clinic's table, with what real ones have: repeated patients, gaps, categories, awkward
names, a second hospital, and an id and rare values that must never be published."""

import numpy as np
import polars as pl
from project import Project

AGE, MARKER, WARD = "age (years)", '=cmd|"x"<b>', "ward's </script>"
WARDS = ["North *", "=1+1", "Sud-Öst"]
ID, RARE_LEVEL, RARE_VALUE = "QX7-planted-4471", "Zabriskie", 987.6543
SECRETS = [ID, RARE_LEVEL, "987.65"]


def table(rows=420, seed=0):
    rng = np.random.default_rng(seed)
    age, marker = rng.normal(60, 12, rows).round(), rng.lognormal(0, 0.6, rows).round(4)
    ward, smoker = rng.integers(3, size=rows), rng.random(rows) < 0.4
    odds = (age - 60) / 10 + marker + 1.2 * (ward == 1) + smoker - 3.2
    ids = [f"P{one}" for one in np.r_[np.arange(rows - 40), np.arange(40)] + 1000 * (seed + 1)]
    wards = np.array(WARDS, dtype=object)[ward]
    ids[50], wards[[51, 52]], marker[53] = ID, RARE_LEVEL, RARE_VALUE
    columns = {
        AGE: age,
        MARKER: marker,
        WARD: wards.tolist(),
        "smoker": np.where(smoker, "yes", "no"),
    }
    made = pl.DataFrame(columns | {"noise": rng.normal(size=rows).round(3)})
    gaps = (rng.random((made.width, rows)) < 0.06) & (np.abs(np.arange(rows) - 52) > 1)
    return made.with_columns(
        *(one.set(pl.Series(gap), None) for one, gap in zip(made, gaps, strict=True)),
        patient=pl.Series(ids),
        hospital=pl.Series(np.where((np.arange(rows) >= 240) & (np.arange(rows) < 380), "b", "a")),
        dx=pl.Series(np.where(rng.logistic(size=rows) < odds, "ill", "well")),
    )


def make(folder):
    folder.mkdir()
    table().write_csv(folder / "cases.csv")
    start = ("roughdx", "init", "clinic", "--data", "cases.csv", "--label", "dx", "--id", "patient")
    Project(folder).call(*start, "--positive", "ill")
    project = Project(folder / "clinic")
    project.edit("params.yaml", "folds: 10\n  repeats: 5", "folds: 4\n  repeats: 2")
    text = (project / "params.yaml").read_text().partition("    models: [")[0]
    text += "    models: [logistic, points, naive_bayes]\n"
    text += "    threshold: {sensitivity: 0.9, models: [logistic]}\n"
    text += "    external: {column: hospital, values: [b]}\n    subgroups: [smoker]\n"
    (project / "params.yaml").write_text(text)
    project.run()
    project.commit()
