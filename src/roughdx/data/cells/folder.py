"""Find the images in a folder, with their classes and masks. No file is opened here."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from roughdx.errors import RoughdxError

_LITTER = {"thumbs.db", "__macosx", "desktop.ini"}
_SUFFIXES = {".bmp", ".png", ".jpg", ".jpeg", ".tif", ".tiff"}
_MASK = re.compile(r"(.+)(?:-d|_mask)", re.IGNORECASE)


@dataclass(frozen=True)
class CellImage:
    """One image file of a cell, with its class and its mask.

    `row` counts from 1. `path` and `mask` are POSIX paths, relative to the folder.
    """

    row: int
    path: str
    label: str | None
    mask: str | None


def list_images(folder: Path) -> list[CellImage]:
    """List every file but paired masks, hidden files and litter, whether or not it is an image."""
    if not folder.is_dir():
        raise RoughdxError(f"{folder} is not a folder of cell images.")
    # macOS may hand back accents as separate characters, which would sort differently.
    files = sorted(
        (PurePosixPath(path.relative_to(folder).as_posix()) for path in _files(folder, ())),
        key=lambda path: (normalize("NFC", str(path)), str(path)),
    )
    if not files:
        raise RoughdxError(
            f"{folder} holds no images. Put BMP, PNG, JPEG or TIFF files of one cell each "
            "in one subfolder per class."
        )
    masks = _pair_masks(files)
    paired = set(masks.values())
    return [
        CellImage(
            row,
            str(path),
            path.parts[0] if len(path.parts) > 1 else None,
            str(masks[path]) if path in masks else None,
        )
        for row, path in enumerate((path for path in files if path not in paired), start=1)
    ]


def mask_of(path: str | PurePosixPath) -> str | None:
    """The stem of the image that a file is named as the mask of, if it is named as a mask.

    >>> mask_of("normal/7-D.bmp"), mask_of("normal/7_mask.png"), mask_of("normal/7.bmp")
    ('7', '7', None)
    """
    named = _MASK.fullmatch(PurePosixPath(path).stem)
    return named[1] if named else None


def _files(folder: Path, ancestors: tuple[Path, ...]) -> Iterator[Path]:
    real = folder.resolve()
    if real in ancestors:
        raise RoughdxError(f"{folder} links to a folder that holds it. Remove the link.")
    for path in folder.iterdir():
        if path.name.startswith(".") or path.name.lower() in _LITTER:
            continue
        if path.is_dir():
            yield from _files(path, (*ancestors, real))
        else:
            yield path


def _pair_masks(files: list[PurePosixPath]) -> dict[PurePosixPath, PurePosixPath]:
    masks_by_stem = defaultdict(list)
    for path in files:
        if stem := mask_of(path):
            masks_by_stem[path.parent, stem.casefold()].append(path)
    pairs = {}
    for path in files:
        if not mask_of(path) and (masks := masks_by_stem.get((path.parent, path.stem.casefold()))):
            # Of several, a picture beats a sidecar file, and the same spelling beats another.
            pairs[path] = min(
                masks,
                key=lambda mask: (mask.suffix.lower() not in _SUFFIXES, mask_of(mask) != path.stem),
            )
    return pairs
