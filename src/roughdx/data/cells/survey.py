"""Measure every image in a folder, and draw the contact sheets."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl
from PIL import Image

from roughdx.data.cells.folder import CellImage, list_images, mask_of
from roughdx.data.cells.measure import FEATURES, Regions, Unmeasurable, measure
from roughdx.data.cells.reading import read_image, read_mask
from roughdx.data.cells.segment import segment
from roughdx.data.cells.sheet import PER_SHEET, draw_tile, write_sheet
from roughdx.errors import RoughdxError

_SCHEMA = {
    "row": pl.Int64,
    **dict.fromkeys(("image", "label", "sha256", "outline", "fault"), pl.String),
    **dict.fromkeys(FEATURES, pl.Float64),
}


def survey(folder: Path, sheets: Path, use_masks: bool = True) -> pl.DataFrame:
    """One line for each of `list_images`, with its `FEATURES` or else its `fault`.

    `outline` is "mask" or "automatic", and null on a fault. `sha256` is that of the image file,
    and null if it cannot be opened. The sheets replace any earlier ones in `sheets`.
    """
    images = list_images(folder)
    if sheets.resolve().is_relative_to(folder.resolve()):
        raise RoughdxError(f"Keep the contact sheets out of {folder}: they would count as cells.")
    sheets.mkdir(parents=True, exist_ok=True)
    for old in sheets.glob("contact_sheet_*.png"):
        old.unlink()
    lines = []
    for number, start in enumerate(range(0, len(images), PER_SHEET), start=1):
        page = [_examine(folder, image, use_masks) for image in images[start : start + PER_SHEET]]
        lines += [line for line, _ in page]
        write_sheet([tile for _, tile in page], number, sheets)
    return pl.DataFrame(lines, schema=_SCHEMA)


def _examine(folder: Path, image: CellImage, use_masks: bool) -> tuple[dict[str, Any], Image.Image]:
    path, label = _escaped_name(image.path), image.label and _escaped_name(image.label)
    line = {"row": image.row, "image": path, "label": label, "sha256": _hash(folder / image.path)}
    picture = None
    regions: Regions | str
    try:
        picture, grey = read_image(folder / image.path)
        if mask_of(image.path):
            raise Unmeasurable("mask with no image, or a second mask for one")
        if use_masks and image.mask:
            outline, regions = "mask", read_mask(folder / image.mask, picture.size)
        else:
            outline, regions = "automatic", segment(grey)
        line |= {"outline": outline, **measure(grey, regions)}
    except Unmeasurable as fault:
        line["fault"] = regions = str(fault)
    return line, draw_tile(image.row, PurePosixPath(path).name, label, picture, regions)


def _hash(path: Path) -> str | None:
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _escaped_name(name: str) -> str:
    """Escape the bytes of a file's name that are not UTF-8, so that a table can hold the name."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
