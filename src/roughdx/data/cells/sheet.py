"""Contact sheets, on which a reader checks every outline by eye."""

from functools import cache
from pathlib import Path
from textwrap import wrap

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from roughdx.data.cells.measure import Regions

COLUMNS, PER_SHEET = 8, 48
SIDE, GAP, LINE = 168, 8, 14
NUCLEUS, CELL, FAULT = (255, 230, 0), (0, 110, 255), (200, 0, 0)
_WIDTH, _HEIGHT, _HEADING = SIDE + GAP, SIDE + 2 * LINE + GAP, LINE + 2 * GAP


def draw_tile(
    row: int, name: str, label: str | None, picture: Image.Image | None, regions: Regions | str
) -> Image.Image:
    """Draw one captioned image with its outlines.

    If `regions` is text, it says why there are none.
    """
    tile = Image.new("RGB", (SIDE, SIDE + 2 * LINE), "white")
    tile.paste((235, 235, 235), (0, 0, SIDE, SIDE))
    if picture is not None:
        width, height = (max(1, SIDE * side // max(picture.size)) for side in picture.size)
        small = picture.resize((width, height), Image.Resampling.BILINEAR)
        if isinstance(regions, Regions):
            small.paste(CELL, mask=_outline(regions.cell, small.size))
            small.paste(NUCLEUS, mask=_outline(regions.nucleus, small.size))
        tile.paste(small, ((SIDE - width) // 2, (SIDE - height) // 2))
    pen = ImageDraw.Draw(tile)
    if isinstance(regions, str):
        lines = wrap(regions, 28)
        pen.rectangle((0, 0, SIDE - 1, SIDE - 1), outline=FAULT, width=3)
        pen.rectangle((0, 0, SIDE - 1, LINE * len(lines) + 4), fill=FAULT)
        for number, line in enumerate(lines):
            pen.text((4, 2 + LINE * number), line, "white", _font())
    pen.text((0, SIDE + 1), _shortened(f"row {row}   {label or ''}"), "black", _font())
    pen.text((0, SIDE + LINE), _shortened(name), "black", _font())
    return tile


def write_sheet(tiles: list[Image.Image], number: int, sheets: Path) -> None:
    lines = -(-len(tiles) // COLUMNS)
    sheet = Image.new("RGB", (GAP + COLUMNS * _WIDTH, _HEADING + lines * _HEIGHT), "white")
    heading = f"Sheet {number}. Yellow: nucleus. Blue: cell. Red frame: not measured."
    ImageDraw.Draw(sheet).text((GAP, GAP), heading, "black", _font())
    for place, tile in enumerate(tiles):
        line, column = divmod(place, COLUMNS)
        sheet.paste(tile, (GAP + column * _WIDTH, _HEADING + line * _HEIGHT))
    # Photographs hardly shrink further at the slower levels.
    sheet.save(sheets / f"contact_sheet_{number}.png", compress_level=1)


def _outline(region: np.ndarray, size: tuple[int, int]) -> Image.Image:
    small = np.asarray(Image.fromarray(region).resize(size, Image.Resampling.NEAREST))
    return Image.fromarray(small & ~ndimage.binary_erosion(small, np.ones((3, 3))))


def _shortened(text: str) -> str:
    """Shorten a caption by cutting out its middle, since names in a series differ at an end."""
    shown = text = " ".join(text.splitlines())
    kept = 30
    while _font().getlength(shown) > SIDE:
        shown = f"{text[:kept]}...{text[-kept:]}"
        kept -= 1
    return shown


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that the machine's fonts change nothing."""
    return ImageFont.load_default(11)
