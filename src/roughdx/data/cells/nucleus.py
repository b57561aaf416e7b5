"""Find the nucleus: of the dark regions at all thresholds, the one most like a nucleus."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

LEVELS = 25
SMALLEST = 25  # pixels of the working image, which is 0.15% of it
MOST_ON_FRAME = 0.5  # a region that the frame bounds for longer is shading, not a nucleus

Box = tuple[slice, slice]


def find_nucleus(smooth: np.ndarray) -> np.ndarray:
    """Return a boolean image, which is empty if no region could be a nucleus."""
    down, across = np.gradient(smooth)
    slope = np.sqrt(down * down + across * across)
    depth = smooth.max() - smooth
    frame = np.pad(np.zeros_like(smooth[1:-1, 1:-1], dtype=bool), 1, constant_values=True)
    best, nucleus = 0.0, np.zeros_like(frame)
    for box, region in _dark_regions(smooth):
        rim = region & ~ndimage.binary_erosion(region)
        on_frame = frame[box][rim].mean()
        if on_frame > MOST_ON_FRAME:
            continue
        y, x = np.nonzero(region)
        off_y = (box[0].start + y.mean()) / smooth.shape[0] - 0.5
        off_x = (box[1].start + x.mean()) / smooth.shape[1] - 0.5
        # Sharp, dark, oval, whole, central and, other things being equal, large.
        score = (
            slope[box][rim].mean()
            * depth[box][region].mean() ** 2
            * _ovality(y, x) ** 8
            * (1 - on_frame)
            / (1 + 16 * (off_y**2 + off_x**2))
            * len(y) ** 0.125
        )
        if score > best:
            best, nucleus = score, np.zeros_like(frame)
            nucleus[box] = region
    return nucleus


def _dark_regions(smooth: np.ndarray) -> Iterator[tuple[Box, np.ndarray]]:
    for level in np.linspace(smooth.min(), np.quantile(smooth, 0.9), LEVELS + 1)[1:]:
        labels, _ = ndimage.label(smooth <= level)
        for label, box in enumerate(ndimage.find_objects(labels), start=1):
            region = labels[box] == label
            if np.count_nonzero(region) >= SMALLEST:
                yield box, ndimage.binary_fill_holes(region)


def _ovality(y: np.ndarray, x: np.ndarray) -> float:
    """The area over that of the ellipse with the same moments: 1 for an ellipse, else less."""
    covariance = ((y - y.mean()) * (x - x.mean())).mean()
    # A pixel is a square, with a variance of its own.
    spread = (y.var() + 1 / 12) * (x.var() + 1 / 12) - covariance**2
    return len(y) / (4 * math.pi * math.sqrt(spread))
