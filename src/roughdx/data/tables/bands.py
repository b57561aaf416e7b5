"""Categories that are ranges of a measurement."""

import numpy as np
import polars as pl

_NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?"
# A band of a measurement: 18 - 22, <6, 80+ or (10, 20].
_BAND = (
    rf"^(?:{_NUMBER} ?(?:[-–—~]|to|bis|a|à) ?<? ?{_NUMBER}|[<>≤≥]=? ?{_NUMBER}|{_NUMBER} ?\+"
    rf"|[(\[]{_NUMBER}[,;] ?{_NUMBER}[)\]])(?: ?[\p{{L}}%/]+)?$"
)


def holds_bands(levels: list[str] | None) -> bool:
    """Whether the levels are ranges of a measurement, which follow on and do not overlap."""
    if not levels or (cells := pl.Series(levels)).str.contains(_BAND).sum() < 0.9 * len(levels):
        return False
    ends = cells.str.extract_all(r"[0-9]+(?:\.[0-9]+)?").cast(pl.List(pl.Float64))
    ranges = np.sort([pair for pair in ends.to_list() if len(pair) == 2] or [[0, 0]])
    ranges = ranges[np.argsort(ranges[:, 0])]
    return bool((ranges[1:, 0] < ranges[:-1, 1]).sum() <= len(ranges) / 3)
