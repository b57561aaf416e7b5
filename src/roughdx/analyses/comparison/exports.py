"""The per-record files of reports/<study>/, from which anyone can recompute the metrics."""

from collections.abc import Mapping

import polars as pl

from roughdx.data.tables.spreadsheet import as_text
from roughdx.evaluation.predictions import Predictions


def named_predictions(classes: list[str], predictions: Mapping[str, Predictions]) -> pl.DataFrame:
    """Gather the predictions with classes by name. `truth` is blank where it is unknown."""
    names = dict(enumerate(map(as_text, classes)))
    frames = (
        held_out.frame.select(
            pl.lit(model).alias("model"),
            "repeat",
            "fold",
            "row",
            pl.when(pl.Series(held_out.weights > 0)).then(pl.col("truth").replace_strict(names)),
            pl.col("predicted").replace_strict(names),
            *(
                pl.col(f"score_{label}").alias(f"score_{name}")
                for label, name in enumerate(classes)
            ),
            "^threshold$",
        )
        for model, held_out in predictions.items()
    )
    return pl.concat(frames, how="diagonal")
