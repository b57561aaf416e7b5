"""The model that was fitted on all of a study's cases, for a later job."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predictions import round_probabilities
from roughdx.models.saved import SavedModel
from roughdx.models.training import Training


def final_risks(file: Path, training: Training, cases: Cases) -> Callable[[np.ndarray], np.ndarray]:
    """The final model's risk function, read from its file or, if it has none, fitted again."""
    if training.model.kind.is_saved:
        saved = SavedModel.load(file)
        return lambda X: saved.run(X)[0]
    from roughdx.evaluation.fitting import fit_all

    fitted = fit_all(training.build(cases, "all"), cases)
    return lambda X: round_probabilities(fitted.predict_proba(X))
