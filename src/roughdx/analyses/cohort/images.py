"""What became of each image. File names may identify patients, so the facts are counts."""

import polars as pl

from roughdx.provenance.facts import Column, Table

OUTCOMES = {"mask": "Measured from a mask", "automatic": "Measured by automatic segmentation"}


def image_outcomes(survey: pl.DataFrame) -> pl.Series:
    return survey["fault"].fill_null(survey["outline"].replace(OUTCOMES))


def image_table(study: str, survey: pl.DataFrame) -> Table:
    table = Table(
        "images",
        {"outcome": Column("Outcome", "name"), "images": Column("Images", "count", "{outcome}.")},
    )
    counts = image_outcomes(survey).value_counts(name="images")
    for place, (outcome, images) in enumerate(sorted(counts.rows()), 1):
        table.add(f"{study}.data.images.{place}", {"outcome": outcome, "images": images}, [])
    return table
