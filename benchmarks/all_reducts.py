"""Every reduct of the 683 complete Wisconsin rows, beside brute force in NumPy."""

from functools import partial
from itertools import combinations

import numpy as np

from benchmarks.printing import duration, print_table, times
from benchmarks.problems import wisconsin
from benchmarks.stopwatch import race
from roughdx.methods.rough.reducts import all_reducts

TURNS, REPEATS = 5, 10


def brute_force(X: np.ndarray, y: np.ndarray, keyed: bool) -> list[tuple[int, ...]]:
    """Measure the positive region of every subset, and keep the minimal ones that have it all.

    `keyed` turns a row into one number first, which works while the values fit in 63 bits.
    """
    places = (X.max() + 1) ** np.arange(X.shape[1])

    def positive(subset: tuple[int, ...]) -> int:
        columns = list(subset)
        if keyed:
            blocks = np.unique(X[:, columns] @ places[columns], return_inverse=True)[1]
        else:
            blocks = np.unique(X[:, columns], axis=0, return_inverse=True)[1]
        sizes, ill = np.bincount(blocks), np.bincount(blocks, y)
        return sizes[(ill == 0) | (ill == sizes)].sum()

    every = tuple(range(X.shape[1]))
    whole = positive(every)
    subsets = [subset for size in every for subset in combinations(every, size + 1)]
    enough = {subset for subset in subsets if positive(subset) == whole}
    return [
        subset
        for subset in subsets
        if subset in enough and enough.isdisjoint(combinations(subset, len(subset) - 1))
    ]


def report() -> None:
    X, y = wisconsin()
    searches = {
        "roughdx": all_reducts,
        "Brute force, `np.unique` of rows": partial(brute_force, keyed=False),
        "Brute force, `np.unique` of one key a row": partial(brute_force, keyed=True),
    }
    entrants = {name: lambda _, search=search: search(X, y) for name, search in searches.items()}
    results = race(entrants, range(TURNS), REPEATS)
    ours, rows = results["roughdx"], []
    for name, (seconds, answers) in results.items():
        lead, same = seconds / ours.seconds, answers == ours.answers
        judged = ["yes" if same else "no", times(lead)]
        judged = [""] * 2 if name == "roughdx" else judged
        rows.append([name, duration(seconds), len(answers[0]), *judged])
    header = ["", f"Best of {TURNS * REPEATS}", "Reducts", "The same", "Our lead"]
    print_table("All reducts", header, rows)
