"""The hidden-reduct network: a reduct of the hidden layer says which nodes to keep."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np

from roughdx.internals import Interval
from roughdx.methods.compiled import kernel
from roughdx.methods.networks.calibrated.committee import InnerFolds, Member
from roughdx.methods.networks.forward import activate, class_codes, count_weights
from roughdx.methods.networks.gradient import error_and_gradient
from roughdx.methods.networks.tiles import Batch, make_batch, make_nodes, untile
from roughdx.methods.networks.variant import BPVariant
from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.reducts import greedy_reduct


class HiddenReductClassifier(BPVariant):
    """A `BPClassifier` that, once trained, keeps only a reduct of its hidden nodes.

    Each node's activations on the training rows are cut into `bins` of equal width. The nodes
    outside a greedy reduct of that table are dropped, their mean effect joins the outputs'
    thresholds, and training goes on for `retrain` epochs. An empty reduct keeps every node.

    Parameters
    ----------
    hidden : the hidden nodes before pruning.
    bins : the bins of each node's activations.
    retrain : the epochs after pruning.
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
        Of the papers' trainers it has only "momentum", which stands in for the others.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    n_hidden_ : the hidden nodes kept.
    loss_curve_ : `epochs + retrain + 1` errors. The one at `epochs` is that just after pruning.

    References
    ----------
    Wei Wei, Anqing Normal College. "集成粗集神经网络的数据挖掘研究" (Data mining with integrated
    rough-set neural networks). paper.edu.cn. Our copy breaks off in the third method.

    Examples
    --------
    >>> X, y = [[1], [2], [8], [9]], ["well", "well", "ill", "ill"]
    >>> HiddenReductClassifier(random_state=0).fit(X, y).n_hidden_
    1
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **BPVariant._parameter_constraints,
        "bins": [Interval(Integral, 2, None, closed="left")],
        "retrain": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        hidden: int = 10,
        bins: int = 4,
        retrain: int = 100,
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        trainer: str | None = None,
    ) -> None:
        self.hidden = hidden
        self.bins = bins
        self.retrain = retrain
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.trainer = trainer

    def _fit_by_descent(self, table: np.ndarray, labels: np.ndarray, targets: np.ndarray) -> None:
        self._learn_scale(table)
        batch = make_batch(table, targets, convert=self._standardise)
        self.n_hidden_, self.n_outputs_ = int(self.hidden), targets.shape[1]
        count = count_weights(self.n_inputs_, self.n_hidden_, self.n_outputs_)
        self._train_nodes(self._begin(count), batch, self._descent.epochs)
        self._train_nodes(
            self._pruned(self.weights_, batch, labels, np.arange(batch.rows)), batch, self.retrain
        )

    def _train_nodes(self, weights: np.ndarray, batch: Batch, epochs: int) -> None:
        nodes = make_nodes(self.n_hidden_, self.n_outputs_)
        self._descend(
            lambda point, gradient: error_and_gradient(point, batch, nodes, gradient),
            weights,
            batch.rows,
            epochs,
        )

    def _rework(self, folds: InnerFolds, member: Member) -> Member:
        labels, self.n_hidden_ = (
            class_codes(untile(folds.batch.targets, folds.batch.rows)),
            member.wiring.hidden,
        )
        start = self._pruned(
            member.weights, folds.batch, labels, np.flatnonzero(folds.fold != member.fold)
        )
        wiring = member.wiring._replace(hidden=self.n_hidden_)
        return folds.train(wiring, start, member.penalty, member.fold, int(self.retrain))

    def _pruned(
        self, weights: np.ndarray, batch: Batch, labels: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """The weights of the smaller network that these rows call for. Sets `n_hidden_`."""
        hidden = self.n_hidden_
        lower, upper = np.split(weights, [hidden * (batch.inputs.shape[1] + 1)])
        tiled = np.empty((len(batch.inputs), hidden, batch.inputs.shape[2]))
        fill_hidden(lower, batch.inputs, tiled)
        self.work_ += len(lower) * batch.rows
        activations = np.asfortranarray(untile(tiled, batch.rows)[rows])
        codes = discretise(activations, cut_points(activations, "equal_width", self.bins))
        kept = np.array(greedy_reduct(codes, labels[rows]) or range(hidden))
        upper = upper.reshape(self.n_outputs_, -1).copy()
        dropped = np.setdiff1d(np.arange(hidden), kept)
        for node in dropped:
            upper[:, 0] += upper[:, 1 + node] * activations[:, node].mean()
        self.n_hidden_ = len(kept)
        return np.r_[
            lower.reshape(hidden, -1)[kept].ravel(), np.delete(upper, 1 + dropped, 1).ravel()
        ]


@kernel
def fill_hidden(weights: np.ndarray, inputs: np.ndarray, out: np.ndarray) -> None:
    """Write every tile's hidden activations to the tiled array `out`."""
    features, hidden = inputs.shape[1], out.shape[1]
    for tile in range(len(inputs)):
        activate(weights, inputs, tile * features, features, out[tile], hidden, 0)
