"""The claims of the paper on the learning curve of naive Bayes."""

import numpy as np

from roughdx.analyses.claims.judging import Claim, Evidence, Untestable
from roughdx.analyses.learning_curve.protocol import PowerLaw
from roughdx.provenance.facts import Column, Row, Table

NEAR = 0.01
LAW = ("scale", "exponent", "limit")


def _curves(e: Evidence) -> list[Row]:
    """The naive Bayes curves that follow the paper's protocol."""
    e.require_records()
    design = {name: e.published(name).value for name in ("pool", "test")}
    curves = e.rows("learning", model="naive_bayes", order="in the file's order", **design)
    if not curves:
        raise Untestable("The study draws no naive Bayes curve by the paper's protocol.")
    return curves


def _published(e: Evidence, curve: Row) -> tuple[list[Row], np.ndarray]:
    points = e.rows("learning_curve", model="naive_bayes", features=curve["features"].value)
    law = PowerLaw(*(e.published(name).value for name in LAW))
    return points, law(np.array([point["size"].value for point in points]))


def _on(e: Evidence, curve: Row) -> str:
    return f"on {e.of(curve, 'attributes')} attributes"


def plateau(e: Evidence) -> tuple[str, bool]:
    centre, spread = e.published("plateau").value, e.published("plateau_sd").value
    curves = _curves(e)
    measured = "; ".join(
        f"{e.of(one, 'plateau')} ± {e.of(one, 'plateau_sd')} {_on(e, one)}" for one in curves
    )
    return f"{measured}.", any(one["plateau"].value >= centre - spread for one in curves)


def curve(e: Evidence) -> tuple[str, bool]:
    gaps, words = [], []
    for place, one in enumerate(_curves(e), 1):
        points, theirs = _published(e, one)
        gap = np.abs(theirs - [point["accuracy"].value for point in points]).mean()
        about = Column("Mean gap", "percent2", "From the published curve to ours, over all sizes.")
        gaps.append(e.note(f"gap_{place}", gap, about))
        words.append(f"{gaps[-1]} {_on(e, one)}")
    scale, exponent, limit = (e.published(name).value for name in LAW)
    perfect = e.note(
        "perfect",
        np.ceil(((1 - limit) / scale) ** (1 / exponent)),
        Column("Cases for a perfect score", "count", "Where the published law passes 100%."),
    )
    measured = f"Mean gap: {'; '.join(words)}. From {perfect} cases on, the law exceeds certainty."
    return measured, any(gap.value <= NEAR for gap in gaps)


def fit(e: Evidence) -> tuple[str, bool]:
    curves = _curves(e)
    words = (f"{e.of(one, 'r2')} {_on(e, one)}" for one in curves)
    measured = f"Our own power law has R² {'; '.join(words)}."
    return measured, all(one["r2"].value >= e.published("r2").value for one in curves)


def derived(e: Evidence) -> list[Table]:
    """The published curve at our sizes, for the chart."""
    table = Table(
        "published_curve",
        {
            "size": Column("Training cases", "count"),
            "accuracy": Column("Published curve", "percent", "The published law at {size} cases."),
        },
    )
    for point, accuracy in zip(*_published(e, _curves(e)[0]), strict=True):
        size, uses = point["size"].value, [e.published(name).id for name in LAW]
        cells = {"size": size, "accuracy": accuracy}
        table.add(f"{e.study}.published.{e.paper}.{size}", cells, [], uses)
    return [table]


CLAIMS = [
    Claim(
        "plateau",
        "Accuracy levels off at {plateau} ± {plateau_sd}.",
        "On either set of attributes, our mean over the upper half of the sizes reaches that band.",
        plateau,
    ),
    Claim(
        "curve",
        "Accuracy is a · N^b + c, with a = {scale}, b = {exponent} and c = {limit}.",
        "On either set of attributes, that curve is within one point of ours on average.",
        curve,
    ),
    Claim("fit", "A power law fits, with R² = {r2}.", "Our fit is as close on every set.", fit),
]
