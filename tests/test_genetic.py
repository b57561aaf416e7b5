import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughdx.methods.genetic import Bits, Reals, evolve


@given(st.integers(0, 999), st.sampled_from([Bits(12), Reals(12)]), st.integers(0, 12))
def test_returns_the_best_ever_seen_with_its_own_cost(seed, encoding, generations):
    seen = []

    def rugged(chromosomes):
        return np.sin((chromosomes * np.arange(1.0, 13.0) ** 2).sum(axis=1))

    def watched(chromosomes):
        seen.extend(rugged(chromosomes))
        return rugged(chromosomes)

    rng = np.random.default_rng(seed)
    found = evolve(encoding, watched, population=6, generations=generations, rng=rng, mutation=0.4)
    assert found.cost == min(seen) == found.history[-1]
    assert found.cost == pytest.approx(rugged(found.best[None])[0])
    assert len(found.history) == generations + 1
    assert (np.diff(found.history) <= 0).all()


def test_real_genes_reach_an_optimum_outside_the_starting_range():
    found = evolve(
        Reals(5),
        lambda genes: ((genes - 1.5) ** 2).sum(axis=1),
        population=40,
        generations=100,
        rng=np.random.default_rng(0),
    )
    assert found.best == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize("elite", [0, 4])
def test_the_elite_must_exist_and_leave_room_for_children(elite):
    with pytest.raises(ValueError, match="elite"):
        evolve(Bits(3), np.sum, population=4, generations=1, rng=None, elite=elite)
