from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from roughdx.data.cells.cytoplasm import JUMP_COST, best_ring
from roughdx.data.cells.measure import Unmeasurable, measure
from roughdx.data.cells.segment import segment


def dice(a, b):
    return 2 * (a & b).sum() / (a.sum() + b.sum())


@given(
    side=st.integers(80, 400),
    cell=st.floats(0.25, 0.55),
    nucleus=st.floats(0.07, 0.15),
    noise=st.integers(0, 10),
    shift=st.floats(-0.04, 0.04),
)
def test_a_drawn_cell_is_found_at_any_size_and_crop(drawn, side, cell, nucleus, noise, shift):
    grey, labels = drawn(side, cell, nucleus, noise, shift)
    found = segment(grey)
    assert dice(found.nucleus, labels == 2) > 0.9
    assert dice(found.cell, labels > 0) > 0.93


def test_a_neighbour_and_a_darker_speck_are_left_out(drawn):
    grey, labels = drawn(cell=0.48, noise=3)
    grey[:22, :22], grey[-3:, :] = 40, 160
    grey[30:33, 70:73] = 0
    found = segment(grey)
    assert dice(found.nucleus, labels == 2) > 0.9
    assert dice(found.cell, labels > 0) > 0.93


@pytest.mark.parametrize("side", [1, 16, 40, 128, 500])
def test_blank_shaded_and_noisy_images_fail(side):
    noise = np.random.default_rng(side).uniform(0, 255, (side, side))
    shade = np.indices((side, side)).sum(axis=0) * 100 / side
    for grey in (0 * noise, 0 * noise + 255, shade, noise, ndimage.gaussian_filter(noise, 1)):
        with pytest.raises(Unmeasurable, match="segmentation failed"):
            segment(grey)


@given(arrays(np.uint8, (5, 6)), st.integers(1, 20), st.integers(1, 20))
def test_any_image_fails_or_gives_finite_measures(blocks, tall, wide):
    grey = blocks.repeat(tall, axis=0).repeat(wide, axis=1)
    try:
        found = segment(grey)
    except Unmeasurable as fault:
        assert str(fault).startswith("segmentation failed")
    else:
        assert found.cell[found.nucleus].all()
        assert np.isfinite(list(measure(grey, found).values())).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_ring_is_the_best_of_all_rings(seed):
    gain = np.random.default_rng(seed).random((8, 3)) / 10
    gain[0, seed % 3] = 1  # with one step beyond doubt, the ends must meet there
    rings = np.array(list(product(range(3), repeat=8)))
    jumps = rings - np.roll(rings, 1, axis=1)
    worth = gain[np.arange(8), rings].sum(axis=1) - JUMP_COST * (jumps**2).sum(axis=1)
    assert best_ring(gain).tolist() == rings[worth.argmax()].tolist()
