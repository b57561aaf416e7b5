"""The Brier score, which rewards probabilities that are both sharp and true."""

import numpy as np

from roughdx.evaluation.metrics.metric import Metric, PredictionArrays, ratio_influence


def squared_errors(arrays: PredictionArrays) -> np.ndarray:
    scored = list(arrays.scored)
    return ((arrays.scores[:, scored] - (arrays.truth[:, None] == scored)) ** 2).mean(axis=1)


BRIER = Metric(
    "brier",
    "Brier score",
    "error",
    "The mean squared error of the probability of {positive}. Lower is better.",
    measure=lambda t: squared_errors(t).mean(),
    influence=lambda t: ratio_influence(squared_errors(t)),
    check=lambda sklearn, t: np.mean(
        [sklearn.brier_score_loss(t.truth == k, t.scores[:, k], pos_label=True) for k in t.scored]
    ),
    higher_is_better=False,
    headline=True,
    of_risks=True,
    rests_on=lambda t: np.ones(len(t.truth), dtype=bool),
)
