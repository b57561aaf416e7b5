"""Time scikit-rough's greedy reduct of a saved table. This runs in an environment of its own."""

import json
import sys
import time

import numpy as np
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
from skrough.disorder_measures import gini_impurity


def main(path: str, runs: int) -> None:
    with np.load(path) as saved:
        X, y = saved["X"], saved["y"]
    seconds = []
    for _ in range(1 + runs):
        start = time.process_time()
        (found,) = get_approx_reduct_greedy_heuristic(X, y, gini_impurity, epsilon=0.0, seed=0)
        seconds.append(time.process_time() - start)
    # The first run compiles.
    print(json.dumps([min(seconds[1:]), [int(column) for column in found.attrs]]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
