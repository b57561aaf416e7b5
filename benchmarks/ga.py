"""The GA start of a 9-10-1 network, beside DEAP and PyGAD, and its kernel beside BLAS."""

from functools import partial
from importlib.metadata import version

import numpy as np

from benchmarks.ga_peers import GENERATIONS, HIDDEN, POPULATION, Network, with_deap, with_pygad
from benchmarks.printing import duration, print_table, times
from benchmarks.problems import wisconsin_split
from benchmarks.stopwatch import race
from roughdx.methods.networks.forward import population_errors
from roughdx.methods.networks.ga_bp import GABPClassifier
from roughdx.methods.networks.tiles import make_batch, make_nodes

SEEDS = 30


def report() -> None:
    X, y, _, _ = wisconsin_split()
    network = Network(X, y)

    def ours(seed: int) -> np.ndarray:
        model = GABPClassifier(HIDDEN, POPULATION, GENERATIONS, epochs=0, random_state=seed)
        return model.fit(X, y).weights_

    entrants = {"roughdx, the whole `fit`": ours}
    for library, search in ("DEAP", with_deap), ("PyGAD", with_pygad):
        name = f"{library} {version(library)}"
        entrants[name] = partial(search, network, at_once=False)
        entrants[f"{name}, a population a call"] = partial(search, network, at_once=True)
    entrants["DEAP with its default `clone`"] = partial(
        with_deap, network, at_once=False, deep_copy=True
    )
    results = race(entrants, range(SEEDS))
    errors = {name: [network.error(best) for best in results[name].answers] for name in results}
    own = next(iter(results))
    rows = []
    for name, (seconds, _) in results.items():
        lead = seconds / results[own].seconds
        rows.append(
            [
                name,
                duration(seconds),
                f"{np.mean(errors[name]):.4f} ± {_standard_error(errors[name]):.4f}",
                times(lead) if name != own else "",
            ]
        )
    header = ["", f"Best of {SEEDS}", "Final error, mean ± SE", "Our lead"]
    print_table("GA start", header, rows)
    _report_peak(X, y, network.genes)


def _standard_error(values: list[float]) -> float:
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))


def _report_peak(X: np.ndarray, y: np.ndarray, genes: int) -> None:
    rng = np.random.default_rng(0)
    population = rng.uniform(-1, 1, (POPULATION, genes)).astype(np.float32)
    batch, nodes = make_batch(X, y[:, None], np.float32), make_nodes(HIDDEN, 1, np.float32)
    square = rng.random((2048, 2048), dtype=np.float32)
    out = np.empty_like(square)
    kernel, blas = race(
        {
            "kernel": lambda _: [population_errors(population, batch, nodes) for _ in range(100)],
            "blas": lambda _: np.matmul(square, square, out=out),
        },
        range(10),
    ).values()
    peak = 2 * len(square) ** 3 / blas.seconds
    sums = 2 * (genes - HIDDEN - 1)
    # A tanh is 13 operations, without its clamp. The output's scaling and error take 7 more.
    every = sums + 13 * (HIDDEN + 1) + 7
    passes = 100 * POPULATION * len(X) / kernel.seconds
    search = len(X) * (POPULATION + GENERATIONS * (POPULATION - 1))
    rates = {
        "BLAS, 2,048 × 2,048 matrices": peak,
        "GA kernel, counting the weighted sums only": sums * passes,
        "GA kernel, counting tanh and the error too": every * passes,
    }
    rows = [[name, f"{rate / 1e9:.0f}", f"{rate / peak:.0%}"] for name, rate in rates.items()]
    print_table("The GA kernel and the peak", ["Single precision", "GFLOP/s", "Share"], rows)
    print(
        f"\nA search spends {duration(search / passes)} in the kernel, "
        f"and would spend {duration(search * every / peak)} at the peak."
    )
