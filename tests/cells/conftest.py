import numpy as np
import pytest


@pytest.fixture(scope="session")
def drawn():
    """Make a round cell of grey 160 with a nucleus of 60, on 230: its grey values and labels."""

    def draw(side=120, cell=0.35, nucleus=0.12, noise=0, shift=0.05):
        y, x = (np.indices((side, side + 10)) + 0.5) / side - 0.5
        labels = (np.hypot(y, x) < cell).astype(np.uint8) + (np.hypot(y - shift, x) < nucleus)
        grey = np.random.default_rng(0).normal(np.array([230, 160, 60])[labels], noise)
        return grey.round().clip(0, 255).astype(np.uint8), labels

    return draw
