"""The BP network: one hidden layer, trained by backpropagation from random weights."""

import math
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from roughdx.internals import Interval, StrOptions
from roughdx.methods.folds import group_codes
from roughdx.methods.networks.adaptive import descend_adaptively
from roughdx.methods.networks.calibrated.committee import InnerFolds, Member, averaged
from roughdx.methods.networks.calibrated.inputs import RobustScale
from roughdx.methods.networks.calibrated.kernels import Wiring
from roughdx.methods.networks.descent import descend
from roughdx.methods.networks.forward import count_weights, fill_outputs, probabilities
from roughdx.methods.networks.levenberg_marquardt import check_size, levenberg_marquardt
from roughdx.methods.networks.sequential import descend_by_row
from roughdx.methods.networks.tiles import make_batch, make_nodes, tile, untile
from roughdx.methods.numerics.platt import memberships
from roughdx.methods.numerics.scale import learn_scale
from roughdx.methods.validation import checked_weights, prediction_data, training_data

# NumPy's order of summation follows the memory order, so that is fixed.
_ORDER = "C"
PAPER_TRAINERS = ("gradient", "momentum", "sequential", "adaptive", "levenberg_marquardt")


class Descent(NamedTuple):
    """The settings of the papers' trainers."""

    epochs: int = 1000
    learning_rate: float = 0.5
    momentum: float = 0.9
    weight_decay: float = 0.3


class BPClassifier(ClassifierMixin, BaseEstimator):
    """A network with one layer of `hidden` tanh nodes.

    The default trainer, "calibrated", is for real tables. It scales the inputs robustly, takes NaN
    for a missing value, links each input straight to the outputs too, and minimises cross-entropy.
    It tries several penalties in inner folds, and averages the networks that predicted best there.
    Give `fit` the patients as `groups` if a patient can have several rows, and positive
    `row_weights`, such as censoring weights, if some rows are to count more in the loss.

    The other trainers are the papers'. They standardise the inputs, start the weights and
    thresholds uniform in (-1, 1), and give logistic outputs. For `epochs` epochs they lower

        (sum of squared errors + weight_decay * sum of squared weights and thresholds) / rows

    so the decay is a fixed prior, which counts for less as the rows grow in number.

    - "gradient" takes a step of `learning_rate` times the gradient.
    - "momentum" adds `momentum` times the step before.
    - "sequential" takes such a step for each row's share of the objective, in a seeded order.
    - "adaptive" is "momentum" with a rate that rises while steps succeed and falls when one fails.
    - "levenberg_marquardt" takes damped Gauss-Newton steps until it has converged. It uses neither
      `learning_rate` nor `momentum`, and is limited to `LM_MAX_WEIGHTS` and `LM_MAX_ROWS`.

    Parameters
    ----------
    hidden : the number of hidden nodes.
    epochs, learning_rate, momentum, weight_decay : for the papers' trainers, which take 1000, 0.5,
        0.9 and 0.3 unless told otherwise.
    trainer : "calibrated", or one of the papers'. None means "calibrated", or "momentum" if any of
        the four settings above is given.
    random_state : a seed, or a NumPy `RandomState`.

    Attributes
    ----------
    members_ : with the calibrated trainer, the networks that are averaged.
    held_out_ : their probabilities for the training rows, each from networks that did not see it.
    weights_ : otherwise, a flat array of `n_weights_` values, laid out as
        `roughdx.methods.networks.forward` says.
    loss_curve_ : the squared training error per row, without the decay, before the first epoch
        and after each. After an early stop, the last value repeats.
    work_ : weight-by-row visits spent in training. A forward pass counts 1, and 3 with its
        backward pass. A multiplication in Levenberg-Marquardt's matrices counts as a visit.

    References
    ----------
    Abstract of a Chinese thesis on diagnosing breast cancer with an RS-GA-BP model (rough set,
    genetic algorithm, BP neural network). Our copy names no author, title or year.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> BPClassifier(weight_decay=0, random_state=0).fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "hidden": [Interval(Integral, 1, None, closed="left")],
        "epochs": [Interval(Integral, 0, None, closed="left"), None],
        "learning_rate": [Interval(Real, 0, None, closed="neither"), None],
        "momentum": [Interval(Real, 0, 1, closed="left"), None],
        "weight_decay": [Interval(Real, 0, None, closed="left"), None],
        "trainer": [StrOptions({"calibrated", *PAPER_TRAINERS}), None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        hidden: int = 10,
        epochs: int | None = None,
        learning_rate: float | None = None,
        momentum: float | None = None,
        weight_decay: float | None = None,
        trainer: str | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.trainer = trainer
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        row_weights: ArrayLike | None = None,
    ) -> Self:
        table, codes = training_data(self, X, y, order=_ORDER)
        if self.trainer == "calibrated" and (stated := self._stated()):
            raise ValueError(f"The calibrated trainer takes no {', '.join(stated)}")
        targets = np.ascontiguousarray(memberships(codes, len(self.classes_)).T)
        self.n_outputs_ = targets.shape[1]
        self.members_: list[Member] | None = None
        if self._is_calibrated():
            weights = checked_weights(row_weights, len(table))
            self._fit_committee(table, targets, group_codes(groups, len(table)), weights)
        elif row_weights is not None:
            raise ValueError("Only the calibrated trainer takes row_weights")
        else:
            self._fit_by_descent(table, self.classes_[codes], targets)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "n_weights_")
        table = prediction_data(self, X, order=_ORDER)
        if self.members_ is None:
            return self._predict_by_descent(table)
        return averaged(self.members_, self._inputs(table), self.n_outputs_)

    def _stated(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in Descent._fields}
        return {name: value for name, value in given.items() if value is not None}

    def _is_calibrated(self) -> bool:
        return self.trainer == "calibrated" or (self.trainer is None and not self._stated())

    @property
    def _descent(self) -> Descent:
        epochs, *rest = Descent(**self._stated())
        return Descent(int(epochs), *map(float, rest))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._is_calibrated()
        return tags

    def _fit_committee(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, row_weights: np.ndarray
    ) -> None:
        rng, self.robust_ = self._generator(), RobustScale.learn(table)
        self.n_hidden_, self.work_ = int(getattr(self, "hidden", 0)), 0
        wiring = self._design(table, targets, groups, rng)
        folds = InnerFolds(self._inputs(table), targets, groups, row_weights, rng)
        self.members_ = folds.committee(wiring, partial(self._rework, folds))
        self.held_out_, self.work_ = folds.held_out(self.members_), self.work_ + folds.work
        self.n_weights_ = max(len(member.weights) for member in self.members_)

    def _design(
        self, table: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> Wiring:
        """Learn what `_inputs` needs, and say which of them feed what."""
        width = self.robust_.width
        return Wiring(self.n_hidden_, 0, 0, width, width)

    def _inputs(self, table: np.ndarray) -> np.ndarray:
        return self.robust_(table)

    def _rework(self, folds: InnerFolds, member: Member) -> Member:
        return member

    def _fit_by_descent(self, table: np.ndarray, labels: np.ndarray, targets: np.ndarray) -> None:
        self._learn_scale(table)
        self.n_hidden_ = int(self.hidden)
        self.n_weights_ = count_weights(self.n_inputs_, self.n_hidden_, self.n_outputs_)
        if self.trainer == "levenberg_marquardt":
            check_size(self.n_weights_, len(table))  # Before a GA spends its time.
        weights, passes = self._start(table, targets, self._generator())
        passes += self._train(weights, table, targets)
        self.weights_ = weights
        self.work_ = passes * self.n_weights_ * len(table)

    def _predict_by_descent(self, table: np.ndarray) -> np.ndarray:
        inputs = tile(table, convert=self._standardise)
        tiled = np.empty((len(inputs), self.n_outputs_, inputs.shape[2]))
        fill_outputs(self.weights_, inputs, make_nodes(self.n_hidden_, self.n_outputs_), tiled)
        return probabilities(untile(tiled, len(table)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _generator(self) -> np.random.Generator:
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    def _start(
        self, table: np.ndarray, targets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, int]:
        """Return the initial weights, and the passes over the rows that finding them took."""
        return 2 * rng.random(self.n_weights_) - 1, 0

    def _train(self, weights: np.ndarray, table: np.ndarray, targets: np.ndarray) -> int:
        """Improve `weights` in place, and return the passes over the rows that it took."""
        batch = make_batch(table, targets, convert=self._standardise)
        nodes = make_nodes(self.n_hidden_, self.n_outputs_)
        epochs, rate, momentum, decay = self._descent
        momentum = 0.0 if self.trainer == "gradient" else momentum
        if self.trainer == "levenberg_marquardt":
            self.loss_curve_, work = levenberg_marquardt(weights, batch, nodes, epochs, decay)
            passes = math.ceil(work / (len(weights) * len(table)))
        elif self.trainer == "sequential":
            # A stream of its own, so that the order owes nothing to the initial weights.
            rng = self._generator().spawn(1)[0]
            inputs = self._standardise(table)
            self.loss_curve_ = descend_by_row(
                weights, inputs, targets, nodes, epochs, rate, momentum, decay, rng
            )
            # Each row also moves every weight, and the epoch's error takes another pass.
            passes = 5 * epochs + 1
        else:
            train = descend_adaptively if self.trainer == "adaptive" else descend
            self.loss_curve_ = train(weights, batch, nodes, epochs, rate, momentum, decay)
            passes = 3 * epochs + 1
        self._require_finite(weights)
        return passes

    def _require_finite(self, weights: np.ndarray) -> None:
        if not np.isfinite(weights).all():
            _, rate, _, decay = self._descent
            raise ValueError(
                f"Training diverged with learning_rate={rate:.10g}: the weights are no "
                f"longer finite. Lower learning_rate, or weight_decay (now {decay})."
            )

    def _learn_scale(self, table: np.ndarray) -> None:
        self.mean_, self.scale_ = learn_scale(table)

    def _standardise(self, table: np.ndarray) -> np.ndarray:
        return (table - self.mean_) / self.scale_
