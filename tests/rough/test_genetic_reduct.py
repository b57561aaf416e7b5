import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rough import obvious

from roughdx import all_reducts
from roughdx.methods.rough.genetic_reduct import Fitness, fittest_subset, genetic_reduct

weights = st.builds(Fitness, *[st.sampled_from([1.0, 0.0, 0.3, 2.0])] * 4)


def run(search, table, fitness, seed=0, population=30, generations=40):
    rng = np.random.default_rng(seed)
    return search(*table, fitness, population=population, generations=generations, rng=rng)


@pytest.mark.parametrize(
    ("fitness", "best"),
    [
        (Fitness(dependency=0, penalty=0), [(2,)]),
        # An exact tie: each has 673 positive rows and leaves 6 opposite-class pairs together.
        (Fitness(penalty=0), [(0, 1, 5), (2, 4, 5)]),
    ],
)
def test_without_the_penalty_the_fittest_is_no_reduct(complete, fitness, best):
    # So large a population all but surely holds each of the 512 subsets.
    found = run(fittest_subset, complete, fitness, population=8000, generations=0)
    assert found.attributes in best
    for subset in best:
        assert found.fitness == pytest.approx(obvious.fitness(*complete, subset, fitness))
        assert not obvious.is_reduct(*complete, subset)
    assert run(genetic_reduct, complete, fitness).attributes in all_reducts(*complete)


@pytest.mark.parametrize("seed", range(5))
def test_the_full_fitness_finds_a_shortest_reduct_unaided(complete, seed):
    found = run(fittest_subset, complete, Fitness(), seed)
    assert found.attributes in all_reducts(*complete)
    assert len(found.attributes) == 4


@given(obvious.tables(), weights)
def test_the_answer_is_the_best_ever_seen_with_its_own_fitness(table, fitness):
    found = run(fittest_subset, table, fitness, population=4, generations=3)
    assert found.fitness == pytest.approx(obvious.fitness(*table, found.attributes, fitness))
    assert found.fitness == found.history[-1]
    assert found.history.tolist() == sorted(found.history)
    assert len(found.history) == 4


@given(obvious.tables(), weights)
def test_even_a_poor_search_ends_in_a_reduct_with_its_own_fitness(table, fitness):
    found = run(genetic_reduct, table, fitness, population=2, generations=0)
    assert obvious.is_reduct(*table, found.attributes)
    assert found.fitness == pytest.approx(obvious.fitness(*table, found.attributes, fitness))


def test_the_seed_decides_the_answer():
    rng = np.random.default_rng(0)
    table = rng.integers(0, 4, (200, 40)), rng.integers(0, 2, 200)
    first, again, other = (run(genetic_reduct, table, Fitness(), seed) for seed in (1, 1, 2))
    assert first.attributes == again.attributes != other.attributes


@pytest.mark.parametrize("weight", [-1, np.nan, np.inf, "1"])
def test_bad_weights(weight):
    with pytest.raises(ValueError, match="penalty must be"):
        Fitness(penalty=weight)


@pytest.mark.parametrize("size", [{"population": 1}, {"population": 2.5}, {"generations": -1}])
def test_bad_search_sizes(size):
    with pytest.raises(ValueError, match=f"{next(iter(size))} must be"):
        run(genetic_reduct, ([[0], [1]], [0, 1]), Fitness(), **size)
