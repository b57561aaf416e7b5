"""Outline the nucleus and the cell in an image of one stained cell on a lighter ground."""

import math

import numpy as np
from PIL import Image
from scipy import ndimage

from roughdx.data.cells.cytoplasm import find_cell
from roughdx.data.cells.measure import Regions, Unmeasurable
from roughdx.data.cells.nucleus import find_nucleus

# Every image is scaled to the area of this square, so magnification changes no setting.
WORKING_SIDE = 128
SHORTEST_SIDE = 16
# A nucleus must be darker than the pixels around it by each of these: in grey levels, in standard
# errors of the difference, and in standard deviations of the pixels.
LEAST_CONTRAST = 2
LEAST_STANDARD_ERRORS = 20
LEAST_DEVIATIONS = 0.5


def segment(grey: np.ndarray) -> Regions:
    """Outline the nucleus and the cell, or raise `Unmeasurable` if either cannot be found."""
    scale = WORKING_SIDE / math.sqrt(grey.size)
    height, width = (round(side * scale) for side in grey.shape)
    if min(*grey.shape, height, width) < SHORTEST_SIDE:
        raise Unmeasurable("segmentation failed: image is too small or narrow")
    smooth = _blur(_resize(grey, (height, width)), 3)
    small_nucleus = find_nucleus(smooth)
    nucleus = _enlarge(small_nucleus, grey.shape)
    collar = _enlarge(ndimage.binary_dilation(small_nucleus, iterations=6), grey.shape) & ~nucleus
    if not _stands_out(grey[nucleus], grey[collar]):
        raise Unmeasurable("segmentation failed: no nucleus found")
    cell = _enlarge(find_cell(smooth, small_nucleus), grey.shape) | nucleus
    if np.array_equal(cell, nucleus):
        raise Unmeasurable("segmentation failed: no cytoplasm found")
    return Regions(nucleus, cell)


def _stands_out(inside: np.ndarray, around: np.ndarray) -> bool:
    """Whether a region is darker than its surroundings by more than noise would make it."""
    if min(len(inside), len(around)) < 2:
        return False
    inside, around = inside.astype(float), around.astype(float)
    contrast = around.mean() - inside.mean()
    error = math.sqrt(inside.var() / len(inside) + around.var() / len(around))
    deviation = math.sqrt(inside.var() + around.var())
    return contrast >= max(
        LEAST_CONTRAST, LEAST_STANDARD_ERRORS * error, LEAST_DEVIATIONS * deviation
    )


def _enlarge(region: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Scale a region of the working image back to the shape of the original."""
    # Without the blur, the steps of the working pixels would lengthen the perimeter.
    return _resize(_blur(region.astype(float), 1), shape) > 0.5


def _resize(image: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    picture = Image.fromarray(image.astype(np.float32))
    return np.asarray(picture.resize((shape[1], shape[0]), Image.Resampling.BILINEAR), dtype=float)


def _blur(image: np.ndarray, passes: int) -> np.ndarray:
    """A binomial blur. A Gaussian's weights would need `exp`, whose last bit varies by CPU."""
    for axis in (0, 1) * passes:
        image = ndimage.correlate1d(image, [0.25, 0.5, 0.25], axis=axis, mode="nearest")
    return image
