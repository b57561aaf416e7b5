"""Read an image as grey values, and a mask as regions."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION

from roughdx.data.cells.measure import Regions, Unmeasurable

MAX_PIXELS = 4096 * 4096
_NUCLEUS, _CYTOPLASM = (0, 0, 255), (0, 0, 128)


def read_image(path: Path) -> tuple[Image.Image, np.ndarray]:
    """The picture in RGB, and its BT.601 luma from 0 to 255. What is transparent is white."""
    image = _decode(path, "image")
    if image.mode.startswith("I;16"):
        grey = _deep_grey(image)
        return Image.fromarray(np.rint(grey).astype(np.uint8)).convert("RGB"), grey
    if image.mode in ("I", "F", "LAB"):
        raise Unmeasurable("image is not grey or RGB of 8 or 16 unsigned bits")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    picture = image.convert("RGB")
    return picture, np.asarray(picture.convert("F"))


def _deep_grey(image: Image.Image) -> np.ndarray:
    """Scale a 12- or 16-bit image to grey levels from 0 (black) to 255 (white).

    Pillow leaves these values as they are stored, whichever end of the scale means white.
    """
    values, tags = np.asarray(image).astype(np.float32), image.info.get("tiff", {})
    inverted = tags.get(PHOTOMETRIC_INTERPRETATION) == 0
    # Cameras put 12 bits into files of 16, and no slide is that dark. One may well be that white.
    twelve = tags.get(BITSPERSAMPLE) == (12,) or (not inverted and values.max() <= 4095)
    grey = values / (4095 / 255 if twelve else 257)
    return 255 - grey if inverted else grey


def read_mask(path: Path, size: tuple[int, int]) -> Regions:
    """Read Herlev's colours, or the labels 0 background, 1 cytoplasm and 2 nucleus."""
    mask = _decode(path, "mask")
    if mask.size != size:
        raise Unmeasurable(
            f"mask is {mask.width} x {mask.height} pixels, image is {size[0]} x {size[1]}"
        )
    labels = _labels(mask)
    for label, part in ((2, "nucleus"), (1, "cytoplasm")):
        if not (labels == label).any():
            raise Unmeasurable(f"mask has no {part}")
    return Regions(labels == 2, labels > 0)


def _labels(mask: Image.Image) -> np.ndarray:
    labels = np.asarray(mask)
    if mask.mode in ("P", "LA", "RGB", "RGBA"):
        colours = np.asarray(mask.convert("RGBA"))[..., :3]
        nucleus, cytoplasm = ((colours == part).all(axis=2) for part in (_NUCLEUS, _CYTOPLASM))
        if nucleus.any() or cytoplasm.any():
            return 2 * nucleus.astype(np.uint8) + cytoplasm
        # A palette of other colours is only for show: its indices are the labels.
        if (colours == colours[..., :1]).all():
            labels = colours[..., 0]
    if labels.ndim != 2 or not np.isin(labels, (0, 1, 2)).all():
        raise Unmeasurable("mask has neither Herlev's colours nor the labels 0, 1, 2")
    return labels


def _decode(path: Path, role: str) -> Image.Image:
    too_large = f"{role} has more than {MAX_PIXELS:,} pixels"
    if not path.is_file():
        raise Unmeasurable(f"{role} is unreadable: a broken link, or not a file")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=("BMP", "PNG", "JPEG", "TIFF")) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Unmeasurable(too_large)
            # A camera's JPEG may carry a preview as its second frame.
            if image.format != "MPO" and getattr(image, "is_animated", False):
                raise Unmeasurable(f"{role} has several frames")
            tags = dict(getattr(image, "tag_v2", {}))
            upright = ImageOps.exif_transpose(image)
            upright.info["tiff"] = tags
            return upright
    except Unmeasurable:
        raise
    except Image.DecompressionBombError:
        raise Unmeasurable(too_large) from None
    except UnidentifiedImageError:
        raise Unmeasurable(f"{role} is unreadable: not BMP, PNG, JPEG or TIFF") from None
    except PermissionError:
        raise Unmeasurable(f"{role} is unreadable: permission denied") from None
    except MemoryError:
        raise  # This would be a fault of the machine, and must not change the table.
    except Exception:  # Pillow's decoders raise errors of many types on damaged files.
        raise Unmeasurable(f"{role} is unreadable: damaged or cut short") from None
