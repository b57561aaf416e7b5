"""The calibration slope over the whole follow-up to the horizon, as STRATOS defines it."""

import numpy as np

from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.calibration import SUREST, Linearized, slope
from roughdx.methods.penalised import fit_penalised
from roughdx.methods.survival.cox import Cox


def has_hazard_slope(follow_up: FollowUp) -> bool:
    """Whether anyone is censored before the horizon, and no event competes before it.

    A risk that allows for a competing event does not follow the event's own hazard.
    """
    return not follow_up.known.all() and not follow_up.competed.any()


def linearized_hazard_slope(follow_up: FollowUp, probability: np.ndarray) -> Linearized:
    """The coefficient of a Cox regression on the risks' complementary log-log."""
    # Where the risks separate the outcomes, the coefficient may have no finite value.
    if np.isnan(slope(follow_up.event, probability, follow_up.known * 1.0)):
        return np.nan, np.zeros(len(probability))
    log_hazard = np.log(-np.log1p(-np.clip(probability, SUREST, 1 - SUREST)))
    cox = Cox((log_hazard - log_hazard.mean())[:, None], follow_up.time, follow_up.event)
    coefficient, covariance = fit_penalised(cox, np.array([np.inf]), cox.start())
    return coefficient.item(), -cox.row_gradients(coefficient)[:, 0] * covariance.item()
