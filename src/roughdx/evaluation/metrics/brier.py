"""The Brier score, which rewards probabilities that are both sharp and true."""

import numpy as np

from roughdx.evaluation.metrics.metric import Metric, PredictionArrays


def squared_errors(arrays: PredictionArrays) -> np.ndarray:
    scored = list(arrays.scored)
    return ((arrays.scores[:, scored] - (arrays.truth[:, None] == scored)) ** 2).mean(axis=1)


BRIER = Metric(
    "brier",
    "Brier score",
    "error",
    "The mean squared error of the probability of {positive}. Lower is better.",
    measure=lambda arrays: arrays.mean(squared_errors(arrays)),
    influence=lambda arrays: arrays.influence(squared_errors(arrays)),
    check=lambda sklearn, arrays: np.mean(
        [
            sklearn.brier_score_loss(
                arrays.truth == k, arrays.scores[:, k], pos_label=True, sample_weight=arrays.weights
            )
            for k in arrays.scored
        ]
    ),
    timed="The mean squared error of the risk of {positive} by the horizon. Lower is better.",
    higher_is_better=False,
    headline=True,
    of_risks=True,
    rests_on=lambda arrays: np.ones(len(arrays.truth), dtype=bool),
)
