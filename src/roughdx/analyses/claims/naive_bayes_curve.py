"""The claims of the paper on the learning curve of naive Bayes."""

import numpy as np

from roughdx.analyses.claims.judging import Claim, Evidence, Untestable
from roughdx.analyses.learning_curve.protocol import PowerLaw
from roughdx.provenance.facts import Column, Row, Table

NEAR = 0.01
LAW = ("scale", "exponent", "limit")


def _curves(evidence: Evidence) -> list[Row]:
    """The naive Bayes curves that follow the paper's protocol."""
    evidence.require_records()
    design = {name: evidence.published(name).value for name in ("pool", "test")}
    curves = evidence.rows("learning", model="naive_bayes", order="in the file's order", **design)
    if not curves:
        raise Untestable("The study draws no naive Bayes curve by the paper's protocol.")
    return curves


def _published(evidence: Evidence, curve: Row) -> tuple[list[Row], np.ndarray]:
    points = evidence.rows("learning_curve", model="naive_bayes", features=curve["features"].value)
    law = PowerLaw(*(evidence.published(name).value for name in LAW))
    return points, law(np.array([point["size"].value for point in points]))


def _on_attributes(evidence: Evidence, curve: Row) -> str:
    return f"on {evidence.of(curve, 'attributes')} attributes"


def plateau(evidence: Evidence) -> tuple[str, bool]:
    centre, spread = evidence.published("plateau").value, evidence.published("plateau_sd").value
    curves = _curves(evidence)
    measured = "; ".join(
        f"{evidence.of(row, 'plateau')} ± {evidence.of(row, 'plateau_sd')} "
        f"{_on_attributes(evidence, row)}"
        for row in curves
    )
    return f"{measured}.", any(row["plateau"].value >= centre - spread for row in curves)


def curve(evidence: Evidence) -> tuple[str, bool]:
    gaps, words = [], []
    for place, row in enumerate(_curves(evidence), 1):
        points, published = _published(evidence, row)
        gap = np.abs(published - [point["accuracy"].value for point in points]).mean()
        about = Column("Mean gap", "percent2", "From the published curve to ours, over all sizes.")
        gaps.append(evidence.note(f"gap_{place}", gap, about))
        words.append(f"{gaps[-1]} {_on_attributes(evidence, row)}")
    scale, exponent, limit = (evidence.published(name).value for name in LAW)
    perfect = evidence.note(
        "perfect",
        np.ceil(((1 - limit) / scale) ** (1 / exponent)),
        Column("Cases for a perfect score", "count", "Where the published law passes 100%."),
    )
    measured = f"Mean gap: {'; '.join(words)}. From {perfect} cases on, the law exceeds certainty."
    return measured, any(gap.value <= NEAR for gap in gaps)


def fit(evidence: Evidence) -> tuple[str, bool]:
    curves = _curves(evidence)
    words = (f"{evidence.of(row, 'r2')} {_on_attributes(evidence, row)}" for row in curves)
    measured = f"Our own power law has R² {'; '.join(words)}."
    return measured, all(row["r2"].value >= evidence.published("r2").value for row in curves)


def derived(evidence: Evidence) -> list[Table]:
    """The published curve at our sizes, for the chart."""
    table = Table(
        "published_curve",
        {
            "size": Column("Training cases", "count"),
            "accuracy": Column("Published curve", "percent", "The published law at {size} cases."),
        },
    )
    for point, accuracy in zip(*_published(evidence, _curves(evidence)[0]), strict=True):
        size, uses = point["size"].value, [evidence.published(name).id for name in LAW]
        cells = {"size": size, "accuracy": accuracy}
        table.add(f"{evidence.study}.published.{evidence.paper}.{size}", cells, [], uses)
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
