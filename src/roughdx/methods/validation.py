"""The checks with which every estimator opens `fit` and `predict_proba`."""

from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_X_y, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.methods.frames import FrameCoding, as_frame


def training_data(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    allow_one_class: bool = False,
    expand_text: bool = True,
    **options: Any,
) -> tuple[np.ndarray, np.ndarray]:
    """Check the arguments of `fit`, and return a table of floats and each row's class index.

    It sets the estimator's `classes_`, `n_features_in_`, `n_inputs_` and `coding_`. A frame's text
    columns become indicators, or level indices without `expand_text`. Its missing cells are filled
    in unless the estimator accepts NaN. `options` are those of scikit-learn's `check_array`.
    """
    estimator._validate_params()
    options = _array_options(estimator, options)
    if _is_ready(X, options) and _are_class_indices(y, len(X)):
        estimator.coding_, estimator.n_features_in_, table, labels = None, X.shape[1], X, y
        vars(estimator).pop("feature_names_in_", None)
    elif (frame := as_frame(X)) is None:
        estimator.coding_ = None
        table, labels = validate_data(estimator, X, y, **options)
    else:
        validate_data(estimator, X, y, skip_check_array=True)
        estimator.coding_ = FrameCoding.learn(frame)
        table, labels = check_X_y(
            _numbers(estimator, frame, expand_text), y, estimator=estimator, **options
        )
    estimator.n_inputs_ = table.shape[1]
    estimator.classes_, codes = _encode_labels(labels)
    if len(estimator.classes_) < 2 and not allow_one_class:
        raise ValueError(f"Training needs two classes or more, but y has one class: {labels[0]}")
    if len(estimator.classes_) > 2 and not _takes_many_classes(estimator):
        count = len(estimator.classes_)
        raise ValueError(f"Only binary classification is supported. y has {count} classes.")
    return table, codes


def prediction_data(
    estimator: Any, X: ArrayLike, *, expand_text: bool = True, **options: Any
) -> np.ndarray:
    """Check new cases against the training columns, and code them as `training_data` did."""
    check_is_fitted(estimator, "classes_")
    options = _array_options(estimator, options)
    is_named = estimator.coding_ or hasattr(estimator, "feature_names_in_")
    if not is_named and _is_ready(X, options) and X.shape[1] == estimator.n_features_in_:
        return X
    if estimator.coding_ and (frame := as_frame(X)) is not None:
        validate_data(estimator, X, reset=False, skip_check_array=True)
        return check_array(_numbers(estimator, frame, expand_text), estimator=estimator, **options)
    if estimator.coding_ and estimator.coding_.has_text:
        raise ValueError("The model was fitted on a frame with text columns, so X must be a frame.")
    return validate_data(estimator, X, reset=False, **options)


def checked_weights(row_weights: ArrayLike | None, rows: int) -> np.ndarray:
    """How much each training row counts in the loss. Without `row_weights`, each counts once."""
    weights = np.ones(rows) if row_weights is None else np.asarray(row_weights, dtype=float)
    if weights.shape != (rows,) or not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError(f"row_weights must have one positive number for each of the {rows} rows")
    return weights


def _is_ready(X: Any, options: dict[str, Any]) -> TypeGuard[np.ndarray]:
    """Whether scikit-learn's checks, which outlast a small fit, would return `X` as it is."""
    return bool(
        type(X) is np.ndarray
        and options.keys() <= {"dtype", "ensure_all_finite", "order"}
        and options.get("order", "C") == "C"
        and X.dtype == options["dtype"]
        and X.ndim == 2
        and X.size
        and X.flags.c_contiguous
        and (
            np.isfinite(X).all() if options["ensure_all_finite"] is True else not np.isinf(X).any()
        )
    )


def _are_class_indices(y: Any, rows: int) -> TypeGuard[np.ndarray]:
    return type(y) is np.ndarray and y.dtype.kind == "i" and y.shape == (rows,)


def _encode_labels(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if labels.dtype == object and any(label is None for label in labels):
        raise ValueError("y has missing labels. Leave out the rows that have no label.")
    # Whole numbers are classes, unless they are so many that they look like measurements.
    if labels.dtype.kind != "i" or 2 * len(np.unique(labels)) > len(labels):
        check_classification_targets(labels)
    return np.unique(labels, return_inverse=True)


def _takes_many_classes(estimator: Any) -> bool:
    tags = get_tags(estimator).classifier_tags
    return tags is None or tags.multi_class


def _array_options(estimator: Any, options: dict[str, Any]) -> dict[str, Any]:
    finite = "allow-nan" if get_tags(estimator).input_tags.allow_nan else True
    return {"dtype": np.float64, "ensure_all_finite": finite} | options


def _numbers(estimator: Any, frame: Any, expand_text: bool) -> np.ndarray:
    if expand_text:
        return estimator.coding_.indicators(frame, get_tags(estimator).input_tags.allow_nan)
    return estimator.coding_.codes(frame)
