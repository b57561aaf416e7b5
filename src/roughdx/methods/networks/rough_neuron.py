"""The rough-neuron network: every input is a range, and every hidden neuron gives one."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import Tags

from roughdx.internals import StrOptions
from roughdx.methods.networks.calibrated.kernels import Wiring
from roughdx.methods.networks.forward import count_weights, probabilities
from roughdx.methods.networks.pair_kernels import Links, error_and_gradient, fill_outputs
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile
from roughdx.methods.networks.variant import BPVariant
from roughdx.methods.numerics.blocks import by_column

LINKS = ("full", "excitatory", "inhibitory")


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
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
        Of the papers' trainers it has only "momentum", which stands in for the others.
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
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        trainer: str | None = None,
    ) -> None:
        self.hidden = hidden
        self.links = links
        self.ranges = ranges
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.trainer = trainer

    def _design(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> Wiring:
        """The direct path reads the plain inputs, which stand before the ranges."""
        self.ends_, width = _input_ends(self.ranges, table.shape[1]), self.robust_.width
        values = self.robust_.values(table)
        self.least_, self.greatest_ = (
            np.nan_to_num(end.reduce(values)) for end in (np.fmin, np.fmax)
        )
        upper, lower, reads = _wiring(self.links, len(self.ends_))
        return Wiring(2 * self.n_hidden_, width + upper, lower - upper, reads, width, paired=True)

    def _inputs(self, table: np.ndarray) -> np.ndarray:
        self._require_ordered(table)
        values, (low, high) = self.robust_.values(table), self.ends_.T
        ends = (np.where(np.isnan(values), end, values) for end in (self.least_, self.greatest_))
        return np.hstack([self.robust_(table), next(ends)[:, low], next(ends)[:, high]])

    def _fit_by_descent(self, table: np.ndarray, labels: np.ndarray, targets: np.ndarray) -> None:
        self.ends_ = _input_ends(self.ranges, table.shape[1])
        self._learn_ranges(table)
        self.n_hidden_, self.n_outputs_ = int(self.hidden), targets.shape[1]
        self.wiring_ = _wiring(self.links, len(self.ends_))
        weights = self._begin(count_weights(self.wiring_[2], 2 * self.n_hidden_, self.n_outputs_))
        self._require_ordered(table)
        batch = make_batch(table, targets, convert=self._lows_then_highs)
        nodes = make_nodes(4 * self.n_hidden_, self.n_outputs_)
        measure = partial(error_and_gradient, batch, self.wiring_, nodes)
        self._descend(measure, weights, len(table), self._descent.epochs)

    def _predict_by_descent(self, table: np.ndarray) -> np.ndarray:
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


def _wiring(links: str, inputs: int) -> Links:
    if links == "full":
        return 0, 0, 2 * inputs
    return (inputs, 0, inputs) if links == "excitatory" else (0, inputs, inputs)
