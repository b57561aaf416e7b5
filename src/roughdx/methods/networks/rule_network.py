"""The rule network: rough-set rules are the hidden layer, and training weighs them."""

from functools import partial
from typing import Any, ClassVar

import numpy as np

from roughdx.internals import StrOptions
from roughdx.methods.networks.calibrated.kernels import Wiring
from roughdx.methods.networks.forward import class_codes, probabilities
from roughdx.methods.networks.rule_nodes import (
    firing,
    firing_by_rule,
    heaviest,
    induce,
    informative,
    weighty,
)
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile_columns, untile
from roughdx.methods.networks.variant import BPVariant
from roughdx.methods.networks.vote_kernels import error_and_gradient, fill_outputs
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.rough.discretise import cut_points
from roughdx.methods.rough.selector import ReductSelector

PRUNINGS = ("none", "weight", "heaviest", "entropy")
_ROWS_AT_ONCE = 4096


class RuleNetworkClassifier(BPVariant):
    """A network with one hidden node for each LEM2 rule of the binned training rows.

    A node gives the least graded membership among its conditions, and has one weight, never
    negative, towards its class. An output is the logistic of a threshold plus its rules' weighted
    sum. Two classes share one output, from which the first class's rules subtract. Training is
    that of `BPClassifier`.

    The calibrated trainer induces the rules from an approximate reduct, and calls each block by the
    class that it makes likelier, so that noise gives no rules. It prunes by entropy unless
    `pruning` is "none", and a rule's weights may have either sign.
    The table's size is limited as `roughdx.methods.rough.rules` says.

    Parameters
    ----------
    pruning : "weight" drops rules of near-zero weight. "heaviest" keeps one among rules with equal
        conditions, which arise where binned rows conflict. Both then train for `epochs // 10`
        more. "entropy" chooses rules before training, and "none" keeps them all.
    discretisation, bins : as in `roughdx.methods.rough.discretise.cut_points`.
    epochs, learning_rate, momentum, weight_decay, trainer : as for `BPClassifier`.
        Of the papers' trainers it has only "momentum", which stands in for the others.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    rules_ : the rules kept, as dicts. "conditions" lists (column, low, high), which means
        low < value <= high; "label" indexes `classes_`; "support" counts the training rows that
        match; "confidence" is the share of those with the label; and "weight".
    n_induced_ : the number of rules before pruning.
    n_weights_ : one for each rule kept, and one threshold for each output.

    References
    ----------
    Wei Wei, Anqing Normal College. "集成粗集神经网络的数据挖掘研究" (Data mining with integrated
    rough-set neural networks). paper.edu.cn. Our copy breaks off in the third method.

    Examples
    --------
    >>> X, y = [[1, 5], [2, 6], [8, 5], [9, 6]], ["well", "well", "ill", "ill"]
    >>> model = RuleNetworkClassifier(bins=2, random_state=0).fit(X, y)
    >>> [(rule["conditions"], str(model.classes_[rule["label"]])) for rule in model.rules_]
    [([(0, 5.0, inf)], 'ill'), ([(0, -inf, 5.0)], 'well')]
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **BPVariant._parameter_constraints,
        "pruning": [StrOptions(set(PRUNINGS))],
    }

    def __init__(
        self,
        pruning: str = "weight",
        discretisation: str = "equal_width",
        bins: int = 4,
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        trainer: str | None = None,
    ) -> None:
        self.pruning = pruning
        self.discretisation = discretisation
        self.bins = bins
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.random_state = random_state
        self.trainer = trainer

    def _fit_committee(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, row_weights: np.ndarray
    ) -> None:
        super()._fit_committee(table, targets, groups, row_weights)
        # With one output, the first class's rules subtract.
        mean = np.asarray(sum(member.share * member.weights for member in self.members_ or ()))
        weights = mean.reshape(self.n_outputs_, -1)
        for rule, rule_weights in zip(
            self.rules_, weights[:, 1 + self.robust_.width :].T, strict=True
        ):
            rule["weight"] = float(
                rule_weights[rule["label"]]
                if len(rule_weights) > 1
                else rule_weights[0] * (2 * rule["label"] - 1)
            )

    def _design(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> Wiring:
        """The rules are the hidden layer. Their firing is fixed, so they train as inputs."""
        filled, codes = self.robust_.filled(table), class_codes(targets)
        selector = ReductSelector("entropy", self.bins, "approximate", random_state=rng.spawn(1)[0])
        kept = selector.fit(filled, codes, groups).get_support()
        cuts = cut_points(filled, self.discretisation, self.bins, y=codes)
        cuts = [
            column_cuts if keep else column_cuts[:0]
            for column_cuts, keep in zip(cuts, kept, strict=True)
        ]
        self.rules_ = induce(filled, codes, cuts, likelier=True)
        self.n_induced_ = len(self.rules_)
        if self.pruning != "none":
            self.rules_ = informative(self.rules_, codes, sum(len(column) + 1 for column in cuts))
        low, high = np.quantile(filled, [0.16, 0.84], axis=0, method="nearest")
        self.scale_ = np.where(low < high, high / 2 - low / 2, learn_scale(filled)[1])
        return Wiring(0, 0, 0, 0, self.robust_.width + len(self.rules_))

    def _inputs(self, table: np.ndarray) -> np.ndarray:
        return np.hstack(
            [self.robust_(table), firing(self.rules_, self.robust_.filled(table), self.scale_)]
        )

    def _fit_by_descent(self, table: np.ndarray, labels: np.ndarray, targets: np.ndarray) -> None:
        self._learn_scale(table)
        codes = np.searchsorted(self.classes_, labels)
        cuts = cut_points(table, self.discretisation, self.bins, y=codes)
        self.rules_ = induce(table, codes, cuts)
        self.n_induced_, self.n_outputs_ = len(self.rules_), targets.shape[1]
        if self.pruning == "entropy":
            self.rules_ = informative(self.rules_, codes, sum(len(column) + 1 for column in cuts))
        # Thousands of rules that all began near 1 would saturate the outputs.
        start = np.abs(self._begin(len(self.rules_))) / len(self.rules_)
        thresholds = self._weigh(
            table, targets, np.zeros(self.n_outputs_), start, self._descent.epochs
        )
        if self.pruning in ("weight", "heaviest"):
            self.rules_ = (weighty if self.pruning == "weight" else heaviest)(self.rules_)
            start = np.array([rule["weight"] for rule in self.rules_])
            self._weigh(table, targets, thresholds, start, self._descent.epochs // 10)

    def _predict_by_descent(self, table: np.ndarray) -> np.ndarray:
        outputs = []
        for rows in np.split(table, range(_ROWS_AT_ONCE, len(table), _ROWS_AT_ONCE)):
            votes = self._votes(rows)
            tiled = np.empty((len(votes), self.n_outputs_, votes.shape[2]))
            fill_outputs(self.weights_, votes, self._edges(), tiled)
            outputs.append(untile(tiled, len(rows)))
        return probabilities(np.vstack(outputs))

    def _weigh(
        self,
        table: np.ndarray,
        targets: np.ndarray,
        thresholds: np.ndarray,
        start: np.ndarray,
        epochs: int,
    ) -> np.ndarray:
        """Train from these thresholds and rule weights, and return the new thresholds."""
        edges = self._edges()
        weights = np.insert(start, edges[:-1], thresholds)
        of_rule = np.insert(np.ones(len(start), dtype=bool), edges[:-1], False)
        batch = make_batch(table[:, :0], targets)._replace(inputs=self._votes(table))
        measure = partial(error_and_gradient, batch, edges, make_nodes(0, self.n_outputs_))
        self._descend(measure, weights, len(table), epochs, floor=np.where(of_rule, 0, -np.inf))
        for rule, weight in zip(self.rules_, weights[of_rule].tolist(), strict=True):
            rule["weight"] = weight
        return weights[~of_rule]

    def _votes(self, table: np.ndarray) -> np.ndarray:
        """Return the rules' firing in tiles. With one output, the first class's is negative."""
        votes = firing_by_rule(self.rules_, table, self.scale_)
        if self.n_outputs_ == 1:
            paired = zip(self.rules_, votes, strict=True)
            votes = (degrees if rule["label"] else -degrees for rule, degrees in paired)
        return tile_columns(votes, (len(table), len(self.rules_)))

    def _edges(self) -> np.ndarray:
        """Where each output's rules begin, and where the last one's end."""
        labels = [rule["label"] for rule in self.rules_]
        return np.r_[np.searchsorted(labels, range(self.n_outputs_)), len(labels)]
