"""How often repeated patients are missed, and how often a table without any draws a question.

python -m benchmarks.hidden_patients [TABLES] [SEED]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.printing import print_table
from roughdx.data.tables.clean import examine
from roughdx.data.tables.spec import Data

IDS = ("none", "long number", "count", "name", "code", "first row only", "suffix")
PREDICTORS = ("none", "virus type", "diagnosis code", "platelets", "sorted count", "sorted age")


def measurements(rng: np.random.Generator, owner: np.ndarray) -> tuple[dict, np.ndarray]:
    """Correlated columns of mixed types, and labels. `owner` has each row's patient."""
    patients, rows, width = owner.max() + 1, len(owner), int(rng.choice([3, 4, 6, 10, 20, 40]))
    loadings = rng.normal(size=(3, width)) * rng.choice([0, 0.4, 1])
    own = rng.normal(size=(patients, 3)) @ loadings + rng.normal(size=(patients, width))
    own /= own.std(axis=0)
    # Between visits a value moves by 2% to 30% of the spread between patients, or not at all.
    moves = rng.uniform(0.02, 0.3) * (rng.random(width) < 0.8)
    values = own[owner] + moves * rng.normal(size=(rows, width))
    columns = {}
    for at, column in enumerate(values.T):
        forms = [
            (100 + 15 * column).round(1),
            np.exp(column).round(2),
            (60 + 12 * column).round(),
            (2 + column).clip(0, 4).round(),
            np.where(column > 0.5, "yes", "no"),
        ]
        cells = pl.Series(forms[rng.choice(3 if at < 3 else 5)])
        gaps = np.flatnonzero(rng.random(rows) < rng.choice([0, 0, 0, 0.1]))
        columns[f"test {at}"] = cells.scatter(gaps, None)
    risk = rng.uniform(0, 1) * own[:, 0] + rng.normal(size=patients)
    return columns, (risk > np.quantile(risk, rng.uniform(0.5, 0.85)))[owner]


def clustered(rng: np.random.Generator, form: str) -> tuple[pl.DataFrame, np.ndarray]:
    patients, most = int(rng.choice([15, 30, 60, 120, 250])), int(rng.integers(2, 21))
    sizes = rng.integers(2, most + 1, patients) if rng.random() < 0.5 else np.full(patients, most)
    owner = np.repeat(np.arange(patients), sizes)
    columns, ill = measurements(rng, owner)
    ill = ill ^ (rng.random(len(owner)) < rng.choice([0, 0, 0.1, 0.3]))
    visit = np.arange(len(owner)) - np.searchsorted(owner, owner)
    numbers = rng.choice(900_000, patients, replace=False)[owner] + 100_000
    names = ["".join(rng.choice(list("aeioubdklmnrst"), 9)).title() for _ in range(patients)]
    ids = {
        "long number": numbers,
        "count": owner + 1,
        "name": np.array(names)[owner],
        "code": [f"K-{one + 11}" for one in owner],
        "first row only": pl.Series(owner + 1).scatter(np.flatnonzero(visit), None),
        "suffix": [f"K{one + 11}_{time + 1}" for one, time in zip(owner, visit, strict=True)],
    }
    table = pl.DataFrame(columns | {"dx": np.where(ill, "ill", "well")})
    if form in ids:  # Under a name that says nothing to the reader.
        table.insert_column(int(rng.integers(table.width)), pl.Series("Kennung", ids[form]))
    shuffled = form != "first row only" and rng.random() < 0.5
    order = rng.permutation(len(owner)) if shuffled else np.arange(len(owner))
    return table[order], owner[order]


def independent(rng: np.random.Generator, form: str) -> pl.DataFrame:
    rows = int(rng.choice([40, 80, 150, 300, 700, 2000]))
    columns, ill = measurements(rng, np.arange(rows))
    effect = rng.uniform(0, 1.5) * ill + rng.normal(size=rows)
    kinds = int(rng.integers(10, min(40, rows // 2) + 1))
    level = rng.permutation(kinds)[(effect.argsort().argsort() * kinds) // rows]
    predictors = {
        "virus type": [f"HPV{6 + 2 * one}" for one in level],
        "diagnosis code": [f"C{one:02}" for one in level],
        "platelets": (250_000 * np.exp(effect / 4)).round(),
        "sorted count": rng.poisson(8 * np.exp(effect / 2)),
        "sorted age": (60 + 10 * effect).round(),
    }
    first = {"Befund": predictors[form]} if form in predictors else {}
    table = pl.DataFrame(first | columns | {"dx": np.where(ill, "ill", "well")})
    by = "Befund" if form.startswith("sorted") else rng.choice(["", "", "dx", "test 0"])
    return table.sort(by, maintain_order=True) if by else table


def outcome(table: pl.DataFrame, owner: np.ndarray | None, folder: Path) -> str:
    table.write_csv(folder / "table.csv")
    cases, account = examine(Data(path=str(folder / "table.csv"), label="dx", positive="ill"))
    if any("patient" in question for question in account.questions):
        return "asked"
    if owner is None:
        untouched = len(set(cases.groups)) == len(table) and len(cases.features) == table.width - 1
        return "right" if untouched else "wrong"
    return (
        "right" if len(set(zip(owner, cases.groups, strict=True))) == len(set(owner)) else "wrong"
    )


def simulate(tables: int, seed: int) -> tuple[Counter, Counter]:
    """Outcomes by form, for this many tables with repeats and as many without."""
    with_repeats, without = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for at in range(tables):
            rng = np.random.default_rng([seed, at])
            form = IDS[at % len(IDS)]
            with_repeats[form, outcome(*clustered(rng, form), Path(folder))] += 1
            form = PREDICTORS[at % len(PREDICTORS)]
            without[form, outcome(independent(rng, form), None, Path(folder))] += 1
    return with_repeats, without


def main(tables: int = 2100, seed: int = 2) -> None:
    titles = {
        "Repeated patients": ("Id", "Grouped", "Asked", "Missed"),
        "Independent rows": ("First column", "Read as it is", "Asked", "Misread"),
    }
    for (title, header), forms, counts in zip(
        titles.items(), (IDS, PREDICTORS), simulate(tables, seed), strict=True
    ):
        each = [[counts[form, one] for one in ("right", "asked", "wrong")] for form in forms]
        shares = [f"{count / tables:.1%}" for count in np.sum(each, axis=0)]
        rows = [[form, *row] for form, row in zip(forms, each, strict=True)]
        print_table(title, header, [*rows, ["All", *shares]])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
