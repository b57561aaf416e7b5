"""Write a made-up table of cases: `python benchmarks/synthetic.py 100000 50 cases.csv`."""

import sys

import numpy as np
import polars as pl


def table(rows: int, columns: int, seed: int = 0) -> pl.DataFrame:
    """Measurements with gaps, of which five tell the diagnosis, and not by a straight line."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    odds = 1.5 * X[:, 0] - X[:, 1] + 1.5 * X[:, 2] * X[:, 3] + X[:, 4] ** 2 - 2
    ill = rng.logistic(size=rows) < odds
    X[rng.random(X.shape) < 0.002] = np.nan
    measures = pl.DataFrame(X.round(3), [f"test_{at + 1}" for at in range(columns)], orient="row")
    return measures.fill_nan(None).with_columns(
        patient_id=rng.integers(0, 5 * rows, rows), diagnosis=np.where(ill, "ill", "well")
    )


if __name__ == "__main__":
    table(int(sys.argv[1]), int(sys.argv[2])).write_csv(sys.argv[3])
