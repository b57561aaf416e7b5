"""What a fitted model is made of. Only attributes are read, so an old file's arrays will do."""

from typing import Any

import numpy as np


def pipelines(fitted: Any) -> dict[str, Any]:
    """What a model blends or has picked, by label. A plain model is its own only part."""
    return getattr(fitted, "fitted_", None) or {"": fitted}


def columns_read(fitted: Any) -> np.ndarray:
    """The table's columns that can matter to it. A classifier may tell the `inputs_read_`."""
    read = [
        one.preparer_.columns_[getattr(one.classifier_, "inputs_read_", slice(None))]
        for one in pipelines(fitted).values()
    ]
    return np.unique(np.concatenate(read))
