"""The parts of Riley's minimum sample size that are particular to a time to an event.

Riley and others (2019), "Minimum sample size for developing a multivariable prediction model:
PART II". Follow-up is cut at the horizon, as the models' is, and a competing event censors.
"""

from math import ceil, exp, log, log1p

import numpy as np

from roughdx.data.tables.timed import FollowUp
from roughdx.methods.penalised import fit_penalised
from roughdx.methods.survival.cox import Cox


def largest_timed_r2(share: float) -> float:
    """The largest Cox–Snell R² that is possible where this share of patients has an event.

    >>> round(largest_timed_r2(0.065 * 2.07), 3)
    0.555
    """
    return 1 - exp(2 * share * (log(share) - 1))


def patients_for_precision(rate: float, mean_time: float, horizon: float, margin: float) -> int:
    """The patients with whom the risk's 95% interval, at a constant `rate`, is within `margin`."""
    # The interval's lower half is the wider one. A rate this high leaves no doubt of the risk.
    rate_margin = log1p(margin * exp(min(rate * horizon, 50))) / horizon
    return ceil(rate * (1.96 / rate_margin) ** 2 / mean_time)


def cox_gains(inputs: np.ndarray, follow_up: FollowUp, prior_variance: float) -> np.ndarray:
    """Each row's part of the likelihood ratio χ² of a Cox regression on `inputs`."""
    cox = Cox(inputs - inputs.mean(axis=0), follow_up.time, follow_up.event)
    fitted = fit_penalised(cox, np.full(inputs.shape[1], prior_variance), cox.start())[0]
    reached = np.searchsorted(cox.times, follow_up.time, side="right")

    def log_likelihoods(coefficients: np.ndarray) -> np.ndarray:
        steps, relative = cox.baseline_hazard(coefficients), np.exp(cox.design @ coefficients)
        hazard = np.where(follow_up.event, steps[reached - 1] * relative, 1)
        return np.log(hazard) - np.r_[0, steps.cumsum()][reached] * relative

    gains = 2 * (log_likelihoods(fitted) - log_likelihoods(cox.start()))
    # With ties the parts are approximate, so they are moved to add up to Efron's statistic.
    return gains - gains.mean() + 2 * (cox.loss(cox.start()) - cox.loss(fitted)) / len(gains)
