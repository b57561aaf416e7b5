"""Load a classifier that a study's authors supplied."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError


def classifier(name: str, settings: dict[str, Any]) -> Any:
    """Build the named classifier. Only such a class is called, never a function of that name."""
    from sklearn.base import clone, is_classifier

    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    module, _, last = name.rpartition(".")
    try:
        estimator_class = getattr(import_module(module), last)
    except RoughdxError:
        raise
    except Exception as error:  # Another's code can fail in any way.
        raise RoughdxError(f"estimator: {name} cannot be imported: {error!r}") from None
    refusal = RoughdxError(
        f"estimator: {name} is not a scikit-learn classifier class with predict_proba."
    )
    if not isinstance(estimator_class, type) or not all(
        hasattr(estimator_class, method) for method in ("fit", "get_params")
    ):
        raise refusal
    try:
        instance = clone(estimator_class(**settings))
    except Exception as error:
        raise RoughdxError(f"settings: {name} does not take them: {error}") from None
    declared = getattr(instance, "_estimator_type", None) == "classifier"
    if not hasattr(instance, "predict_proba") or not (
        declared or (hasattr(instance, "__sklearn_tags__") and is_classifier(instance))
    ):
        raise refusal
    return instance
