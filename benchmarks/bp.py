"""1,000 full-batch epochs of a 9-10-1 network, beside scikit-learn's MLPClassifier."""

import warnings
from importlib.metadata import version

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.printing import duration, print_table, times
from benchmarks.problems import wisconsin_split
from benchmarks.stopwatch import race
from roughdx.methods.networks.backprop import BPClassifier

SEEDS = 20


def report() -> None:
    X, y, held_out, truth = wisconsin_split()
    ours = BPClassifier(hidden=10, epochs=1000, learning_rate=0.5, momentum=0.9, weight_decay=0.3)
    peer = MLPClassifier(
        hidden_layer_sizes=(ours.hidden,),
        activation="tanh",
        solver="sgd",
        batch_size=len(X),
        shuffle=False,  # The order of a full batch does not matter, and shuffling takes time.
        learning_rate_init=ours.learning_rate,
        momentum=ours.momentum,
        nesterovs_momentum=False,
        alpha=2 * ours.weight_decay,  # It halves its penalty.
        max_iter=ours.epochs,
        n_iter_no_change=ours.epochs,
    )

    def fit(model: BPClassifier | MLPClassifier, seed: int) -> BPClassifier | MLPClassifier:
        return type(model)(**model.get_params() | {"random_state": seed}).fit(X, y)

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        results = race(
            {
                "roughdx": lambda seed: fit(ours, seed),
                f"scikit-learn {version('scikit-learn')}": lambda seed: fit(peer, seed),
            },
            range(SEEDS),
        )
    rows = []
    for name, (seconds, models) in results.items():
        lead = seconds / results["roughdx"].seconds
        error = np.mean([(model.predict_proba(X)[:, 1] - y) ** 2 for model in models])
        accuracy = np.mean([model.score(held_out, truth) for model in models])
        judged = [""] if name == "roughdx" else [times(lead)]
        rows.append([name, duration(seconds), f"{error:.4f}", f"{accuracy:.1%}", *judged])
    header = ["", f"Best of {SEEDS}", "Training error", "Test accuracy", "Our lead"]
    print_table("BP", header, rows)
