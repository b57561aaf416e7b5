"""The rough-neuron network: every input is a range, and every hidden neuron gives one."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from roughdx.internals import StrOptions
from roughdx.methods.networks.forward import count_weights, probabilities
from roughdx.methods.networks.pair_kernels import Wiring, error_and_gradient, fill_outputs
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile
from roughdx.methods.networks.variant import BPVariant
from roughdx.methods.numerics.blocks import by_column

LINKS = ("full", "excitatory", "inhibitory")
_CELLS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class RoughNeuronClassifier(BPVariant):
    """A `BPClassifier` whose `hidden` nodes are rough neurons, after Lingras.

    A neuron has an upper and a lower half, each with its own weights. It passes on the larger
    activation as its upper output and the smaller as its lower, and the outputs read both.

    Parameters
    ----------
    links : "full" gives each half both ends of every input. "excitatory" gives the upper half
        the high ends and the lower half the low ends; "inhibitory" crosses them. Weights may take
        either sign, so those two can express the same functions and differ in their start only.
    ranges : (low column, high column) pairs, 0-based, each of which is one input. Any other
        column is a range of no width. A NaN is that end of the input's range in training.
    hidden : the number of rough neurons.
    epochs : the passes of backpropagation over the training rows.
    learning_rate : the size of a step.
    momentum : the share of the last step that is added to the next.
    weight_decay : the weight of the squared weights against the sum of squared errors.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    ends_ : the low and the high column of each input.
    least_, greatest_ : each input's range in training.

    References
    ----------
    Wei Wei, Anqing Normal College. "集成粗集神经网络的数据挖掘研究" (Data mining with integrated
    rough-set neural networks). paper.edu.cn. Our copy breaks off in the third method.

    Examples
    --------
    >>> X, y = [[4, 6], [5, 5], [1, 9], [0, 10]], ["steady", "steady", "erratic", "erratic"]
    >>> model = RoughNeuronClassifier(ranges=[(0, 1)], random_state=0).fit(X, y)
    >>> model.predict([[4.5, 5.5], [np.nan, np.nan]]).tolist()
    ['steady', 'erratic']
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **BPVariant._parameter_constraints,
        "links": [StrOptions(set(LINKS))],
        "ranges": ["array-like"],
    }

    def __init__(
        self,
        hidden: int = 10,
        links: str = "full",
        ranges: Sequence[tuple[int, int]] = (),
        epochs: int = 1000,
        learning_rate: float = 0.5,
        momentum: float = 0.9,
        weight_decay: float = 0.3,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden = hidden
        self.links = links
        self.ranges = ranges
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        table, labels = validate_data(self, X, y, **_CELLS)
        targets = self._learn_classes(labels)
        self.ends_ = _input_ends(self.ranges, table.shape[1])
        self._learn_ranges(table)
        self.n_hidden_, self.n_outputs_ = int(self.hidden), targets.shape[1]
        self.wiring_ = _wiring(self.links, len(self.ends_))
        weights = self._begin(count_weights(self.wiring_[2], 2 * self.n_hidden_, self.n_outputs_))
        self._require_ordered(table)
        batch = make_batch(table, targets, convert=self._lows_then_highs)
        nodes = make_nodes(4 * self.n_hidden_, self.n_outputs_)
        measure = partial(error_and_gradient, batch, self.wiring_, nodes)
        self._descend(measure, weights, len(table), self.epochs)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "weights_")
        table = validate_data(self, X, reset=False, **_CELLS)
        self._require_ordered(table)
        inputs = tile(table, convert=self._lows_then_highs)
        tiled = np.empty((len(inputs), self.n_outputs_, inputs.shape[2]))
        nodes = make_nodes(4 * self.n_hidden_, self.n_outputs_)
        fill_outputs(self.weights_, inputs, self.wiring_, nodes, tiled)
        return probabilities(untile(tiled, len(table)))

    def _learn_ranges(self, table: np.ndarray) -> None:
        """Learn one scale for both ends of an input, so that its width keeps its meaning."""
        learnt, columns = [], by_column(table)
        for ends in self.ends_:
            values = np.column_stack([columns[end] for end in ends]).ravel()
            known = values[~np.isnan(values)]
            # An input that was never seen counts as a constant one, which has no say.
            known = known if len(known) else np.zeros(1)
            self._learn_scale(known[:, None])
            learnt.append((known.min(), known.max(), self.mean_[0], self.scale_[0]))
        self.least_, self.greatest_, self.mean_, self.scale_ = np.array(learnt).T.copy()

    def _require_ordered(self, table: np.ndarray) -> None:
        ends = self.ends_[self.ends_[:, 0] != self.ends_[:, 1]]
        low, high = table[:, ends[:, 0]], table[:, ends[:, 1]]
        if (low > high).any():
            row, at = np.argwhere(low > high)[0]
            raise ValueError(
                f"ranges: in row {row}, the low end {low[row, at]} (column {ends[at, 0]}) is "
                f"above the high end {high[row, at]} (column {ends[at, 1]})"
            )

    def _lows_then_highs(self, table: np.ndarray) -> np.ndarray:
        low, high = table[:, self.ends_[:, 0]], table[:, self.ends_[:, 1]]
        # The known end may lie outside the training range, and the other must not cross it.
        low = np.where(np.isnan(low), np.fmin(self.least_, high), low)
        high = np.where(np.isnan(high), np.fmax(self.greatest_, low), high)
        return np.hstack([self._standardise(low), self._standardise(high)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _input_ends(ranges: Sequence[tuple[int, int]], columns: int) -> np.ndarray:
    if not all(np.shape(pair) == (2,) and np.asarray(pair).dtype.kind in "iu" for pair in ranges):
        raise ValueError(f"ranges must hold (low, high) pairs of column numbers, not {ranges!r}")
    paired = [int(column) for pair in ranges for column in pair]
    if len(set(paired) & set(range(columns))) < len(paired):
        raise ValueError(f"ranges must name distinct columns in 0 to {columns - 1}, not {ranges!r}")
    points = [(column, column) for column in range(columns) if column not in paired]
    return np.array(sorted([*zip(paired[::2], paired[1::2], strict=True), *points]))


def _wiring(links: str, inputs: int) -> Wiring:
    if links == "full":
        return 0, 0, 2 * inputs
    return (inputs, 0, inputs) if links == "excitatory" else (0, inputs, inputs)
