import numpy as np
import pytest
from statsmodels.duration.hazard_regression import PHReg

from roughdx.methods.penalised import fit_penalised
from roughdx.methods.survival.cox import Cox


def sample(seed, rows=120, tied=True):
    rng = np.random.default_rng(seed)
    design = rng.normal(size=(rows, 3))
    time = rng.exponential(np.exp(-design @ [0.7, -0.4, 0]))
    return design, np.ceil(time * 4) if tied else time, rng.random(rows) < 0.7


@pytest.mark.parametrize("tied", [False, True])
def test_the_fit_and_its_errors_are_those_of_statsmodels(tied):
    design, time, event = sample(0, tied=tied)
    cox = Cox(design, time, event)
    coefficients, covariance = fit_penalised(cox, np.full(3, np.inf), cox.start())
    peer = PHReg(time, design, event, ties="efron").fit()
    assert coefficients == pytest.approx(peer.params, abs=1e-7)
    assert covariance == pytest.approx(peer.cov_params(), abs=1e-7)
    assert -cox.loss(coefficients) == pytest.approx(peer.llf)


def test_a_row_gradient_is_the_change_of_the_gradient_with_its_weight():
    design, time, event = sample(1, rows=40)
    coefficients, weights = np.array([0.5, -0.2, 0.1]), np.linspace(0.5, 2, 40)
    parts = Cox(design, time, event, weights).row_gradients(coefficients)
    for row in range(40):
        up, down = (weights * (1 + step * (np.arange(40) == row)) for step in (1e-5, -1e-5))
        above, below = (
            Cox(design, time, event, w).derivatives(coefficients)[0] for w in (up, down)
        )
        assert parts[row] == pytest.approx((above - below) / 2e-5, abs=1e-6)


def test_the_baseline_hazard_is_the_events_over_those_at_risk():
    design, time, event = sample(2)
    cox, coefficients = Cox(design, time, event), np.array([0.5, -0.2, 0.1])
    hazards, expected = np.exp(design @ coefficients), []
    for at in np.unique(time[event]):
        tied = hazards[event & (time == at)]
        gone = np.arange(len(tied)) * tied.mean()
        expected.append((1 / (hazards[time >= at].sum() - gone)).sum())
    assert cox.baseline_hazard(coefficients) == pytest.approx(expected)


@pytest.mark.parametrize(("columns", "events"), [(3, False), (0, True)])
def test_no_events_or_no_columns_leave_nothing_to_fit(columns, events):
    design, time, event = sample(3)
    cox = Cox(design[:, :columns], time, event & events)
    gradient, curvature = cox.derivatives(cox.start())
    assert not gradient.any() and not curvature.any()
    assert len(cox.baseline_hazard(cox.start())) == len(np.unique(time[event & events]))
