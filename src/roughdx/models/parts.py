"""The pipelines that a fitted model is made of, and the columns that they read."""

from typing import Any

import numpy as np


def pipelines(fitted: Any) -> dict[str, Any]:
    """What a model blends or has picked, by label. A plain model is its own only part."""
    return getattr(fitted, "fitted_", None) or {"": fitted}


def columns_read(fitted: Any) -> np.ndarray:
    """The columns that can affect a prediction. A classifier's `inputs_read_` narrows them."""
    read = [
        pipeline.preparer_.columns_[getattr(pipeline.classifier_, "inputs_read_", slice(None))]
        for pipeline in pipelines(fitted).values()
    ]
    return np.unique(np.concatenate(read))


def baseline(fitted: Any) -> dict[str, Any]:
    """What an explanation needs: the typical patient, and the columns that can matter."""
    first, *_ = pipelines(fitted).values()
    return {"typical": first.preparer_.typical_, "read": columns_read(fitted)}
