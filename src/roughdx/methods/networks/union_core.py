"""The union-and-core network: fewer inputs, and a short way to the outputs for the core."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.methods.limits import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.methods.networks.forward import count_weights, probabilities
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
    discretisation, bins : "equal_width", "equal_frequency" or "none", and the most bins.
    epochs : the passes of backpropagation over the training rows.
    learning_rate : the size of a step.
    momentum : the share of the last step that is added to the next.
    weight_decay : the weight of the squared weights against the sum of squared errors.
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
        epochs: int = 1000,
        learning_rate: float = 0.5,
        momentum: float = 0.9,
        weight_decay: float = 0.3,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden = hidden
        self.discretisation = discretisation
        self.bins = bins
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        table, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        targets = self._learn_classes(labels)
        self._learn_inputs(table, labels)
        self._learn_scale(table)
        self.n_hidden_, self.n_outputs_ = int(self.hidden), targets.shape[1]
        layered = count_weights(len(self.inputs_), self.n_hidden_, self.n_outputs_)
        weights = self._begin(layered + self.n_outputs_ * len(self.core_))
        batch = make_batch(table, targets, convert=self._read)
        nodes = make_nodes(self.n_hidden_, self.n_outputs_)
        measure = partial(error_and_gradient, batch, self._core_inputs(), nodes)
        self._descend(measure, weights, len(table), self.epochs)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "weights_")
        table = validate_data(self, X, dtype=np.float64, reset=False)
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
        codes = discretise(table, cut_points(table, self.discretisation, self.bins))
        reducts = [set(reduct) for reduct in all_reducts(codes, labels)]
        shortest = [reduct for reduct in reducts if len(reduct) == len(reducts[0])]
        self.inputs_ = tuple(sorted(set.union(*shortest) or columns))
        self.core_ = tuple(sorted(set.intersection(*reducts)))

    def _read(self, table: np.ndarray) -> np.ndarray:
        return self._standardise(table)[:, self.inputs_]

    def _core_inputs(self) -> np.ndarray:
        return np.searchsorted(self.inputs_, self.core_)
