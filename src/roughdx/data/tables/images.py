"""A folder of measured cell images as a table of cases."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import DisjointSet

from roughdx.data.tables.account import Account, Grouping
from roughdx.data.tables.assemble import Records, assemble
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError

SURVEY = "survey.parquet"
ABOUT = ("row", "image", "label", "sha256", "outline", "fault")


def image_cases(survey: pl.DataFrame, spec: Data) -> tuple[Cases, Account]:
    measures, failed = survey.drop(ABOUT), survey["fault"].is_not_null()
    if failed.all():
        raise RoughdxError(f"No image in {spec.path} could be measured: {survey['fault'][0]}.")
    # Copies of one image stay in one fold, whatever their names.
    ids = survey["sha256"]
    if spec.id_pattern:
        named = [
            None if fault else _id(image, spec) for image, fault in survey["image", "fault"].rows()
        ]
        ids = _joined_by_copies(named, ids.to_list())
    levels: list[list[str] | None] = [None] * measures.width
    records = Records(measures.to_numpy(), measures.columns, levels, survey["label"], ids, failed)
    cases, account = assemble(records, spec)
    grouping = Grouping("file name" if spec.id_pattern else "image", pattern=spec.id_pattern)
    return replace(cases, X=np.ascontiguousarray(cases.X)), replace(account, grouping=grouping)


def _joined_by_copies(ids: list[str | None], hashes: list[str]) -> pl.Series:
    """Slides that share a copy of an image become one, under the first of their ids."""
    slides = DisjointSet(filter(None, ids))
    first_slide: dict[str, str] = {}
    for slide, digest in zip(ids, hashes, strict=True):
        if slide:
            slides.merge(slide, first_slide.setdefault(digest, slide))
    names = {slide: min(joined) for joined in slides.subsets() for slide in joined}
    return pl.Series([names.get(slide) for slide in ids], dtype=pl.String)


def _id(image: str, spec: Data) -> str:
    match = re.search(spec.id_pattern or "", image.rpartition("/")[2])
    if not match or not match[min(1, match.re.groups)]:
        raise RoughdxError(f"data.id_pattern finds no id in the name of {spec.path}/{image}.")
    return match[1 if match.groups() else 0]
