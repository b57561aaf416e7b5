"""The union-and-core network: fewer inputs, and a short way to the outputs for the core."""

from functools import partial

import numpy as np

from roughdx.methods.limits import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.methods.networks.calibrated.kernels import Wiring
from roughdx.methods.networks.forward import class_codes, count_weights, probabilities
from roughdx.methods.networks.shortcut_kernels import error_and_gradient, fill_outputs
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile
from roughdx.methods.networks.variant import BPVariant
from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.reducts import all_reducts


class UnionCoreClassifier(BPVariant):
    """A `BPClassifier` on the union of the shortest reducts, with the core linked to the outputs.

    The reducts are those of the training rows, binned by `discretisation` and `bins`. The network
    reads the unbinned values. All reducts must be found, so a table may have at most
    `ALL_REDUCTS_MAX_ATTRIBUTES` columns. If the only reduct is empty, every column is an input.

    Parameters
    ----------
    hidden : the number of hidden nodes.
    discretisation, bins : "equal_width", "equal_frequency", "entropy" or "none", and the most bins.
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
        Of the papers' trainers it has only "momentum", which stands in for the others.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    inputs_ : the columns that the network reads, ascending and 0-based.
    core_ : the columns that are in every reduct, long or short.

    References
    ----------
    Wei Wei, Anqing Normal College. "集成粗集神经网络的数据挖掘研究" (Data mining with integrated
    rough-set neural networks). paper.edu.cn. Our copy breaks off in the third method.

    Examples
    --------
    >>> X, y = [[0, 0, 0, 7], [1, 0, 0, 7], [0, 1, 1, 7]], ["well", "ill", "ill"]
    >>> model = UnionCoreClassifier(random_state=0).fit(X, y)
    >>> model.inputs_, model.core_
    ((0, 1, 2), (0,))
    """

    def __init__(
        self,
        hidden: int = 10,
        discretisation: str = "equal_width",
        bins: int = 4,
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        trainer: str | None = None,
    ) -> None:
        self.hidden = hidden
        self.discretisation = discretisation
        self.bins = bins
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.trainer = trainer

    def _design(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> Wiring:
        """Only the core is linked to the outputs, so its columns stand first as well."""
        self._learn_inputs(self.robust_.filled(table), class_codes(targets))
        return Wiring(
            self.n_hidden_,
            len(self.core_),
            0,
            len(self._read_columns()) - len(self.core_),
            len(self.core_),
        )

    def _inputs(self, table: np.ndarray) -> np.ndarray:
        return self.robust_(table)[:, self._read_columns()]

    def _read_columns(self) -> list[int]:
        return [*self.core_, *self.inputs_, *range(self.n_inputs_, self.robust_.width)]

    def _fit_by_descent(self, table: np.ndarray, labels: np.ndarray, targets: np.ndarray) -> None:
        self._learn_inputs(table, labels)
        self._learn_scale(table)
        self.n_hidden_, self.n_outputs_ = int(self.hidden), targets.shape[1]
        layered = count_weights(len(self.inputs_), self.n_hidden_, self.n_outputs_)
        weights = self._begin(layered + self.n_outputs_ * len(self.core_))
        batch = make_batch(table, targets, convert=self._read)
        nodes = make_nodes(self.n_hidden_, self.n_outputs_)
        measure = partial(error_and_gradient, batch, self._core_inputs(), nodes)
        self._descend(measure, weights, len(table), self._descent.epochs)

    def _predict_by_descent(self, table: np.ndarray) -> np.ndarray:
        inputs = tile(table, convert=self._read)
        tiled = np.empty((len(inputs), self.n_outputs_, inputs.shape[2]))
        nodes = make_nodes(self.n_hidden_, self.n_outputs_)
        fill_outputs(self.weights_, inputs, self._core_inputs(), nodes, tiled)
        return probabilities(untile(tiled, len(table)))

    def _learn_inputs(self, table: np.ndarray, labels: np.ndarray) -> None:
        columns = range(table.shape[1])
        if len(columns) > ALL_REDUCTS_MAX_ATTRIBUTES:
            raise ValueError(
                "The union-and-core network needs every reduct, so it takes at most "
                f"{ALL_REDUCTS_MAX_ATTRIBUTES} attributes, not {len(columns)}: drop some columns"
            )
        codes = discretise(table, cut_points(table, self.discretisation, self.bins, y=labels))
        reducts = [set(reduct) for reduct in all_reducts(codes, labels)]
        shortest = [reduct for reduct in reducts if len(reduct) == len(reducts[0])]
        self.inputs_ = tuple(sorted(set.union(*shortest) or columns))
        self.core_ = tuple(sorted(set.intersection(*reducts)))

    def _read(self, table: np.ndarray) -> np.ndarray:
        return self._standardise(table)[:, self.inputs_]

    def _core_inputs(self) -> np.ndarray:
        return np.searchsorted(self.inputs_, self.core_)
