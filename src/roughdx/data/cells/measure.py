"""The measures of one cell, in pixels and grey levels from 0 to 255."""

import math
from typing import NamedTuple

import numpy as np
from skimage.measure import perimeter_crofton

FEATURES = (
    *(
        f"{part}_{name}"
        for part in ("nucleus", "cell")
        for name in ("grey", "area", "perimeter", "diameter", "shape_factor")
    ),
    "nucleus_cytoplasm_ratio",
)


class Unmeasurable(Exception):
    """One image cannot be measured. The message is a short reason that names no path."""


class Regions(NamedTuple):
    """The nucleus and the whole cell around it, each as a boolean image."""

    nucleus: np.ndarray
    cell: np.ndarray


def measure(grey: np.ndarray, regions: Regions) -> dict[str, float]:
    """The `FEATURES`, to 7 significant digits so that the last bit cannot vary by CPU.

    The diameter is that of a disc of equal area, and the shape factor is 4πA/P². The ratio is
    the area of the nucleus over that of the rest of the cell.
    """
    nucleus, cell = (np.count_nonzero(region) for region in regions)
    values = [
        *_region_measures(grey, regions.nucleus),
        *_region_measures(grey, regions.cell),
        nucleus / (cell - nucleus),
    ]
    return {name: float(f"{value:.7g}") for name, value in zip(FEATURES, values, strict=True)}


def _region_measures(grey: np.ndarray, region: np.ndarray) -> tuple[float, ...]:
    area = float(np.count_nonzero(region))
    perimeter = perimeter_crofton(region)
    return (
        grey[region].mean(dtype=np.float64),
        area,
        perimeter,
        math.sqrt(4 * area / math.pi),
        4 * math.pi * area / perimeter**2,
    )
