"""Networks trained on inner folds at several penalties, and averaged by how well they predicted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from roughdx.methods.folds import stratified_group_folds
from roughdx.methods.networks.calibrated.kernels import (
    Wiring,
    fill_probabilities,
    loss_and_gradient,
    minimise,
)
from roughdx.methods.networks.forward import class_codes, probabilities
from roughdx.methods.networks.tiles import Nodes, make_batch, make_nodes, tile, untile
from roughdx.methods.numerics.exponential import decay

PENALTIES = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)
# In a longer table the penalty matters less and each fit costs more, so fewer are tried for longer.
LONG_TABLE_ROWS = 5_000
# In units of log likelihood: the loss by which a penalty's weight falls e-fold, and that at which
# weaker ones are no longer tried.
_TEMPERATURE, _HOPELESS = 2.0, 8.0
_LEAST_WEIGHT = 0.05  # Of the best penalty's.


@dataclass(frozen=True)
class Member:
    """One network, trained without the rows of `fold`. `value` is the objective that it reached."""

    wiring: Wiring
    weights: np.ndarray
    penalty: float
    fold: int
    value: float
    share: float = 0

    def outputs(self, inputs: np.ndarray, nodes: Nodes) -> np.ndarray:
        """The network's outputs, in the same tiled layout as `inputs`."""
        tiled = np.empty((len(inputs), len(nodes.outputs), inputs.shape[2]))
        fill_probabilities(self.weights, inputs, self.wiring, nodes, tiled)
        return tiled


def averaged(members: list[Member], inputs: np.ndarray, outputs: int) -> np.ndarray:
    """Each class's probability, as a weighted mean over the committee's networks."""
    tiles, nodes = tile(inputs), _nodes(max(member.wiring.hidden for member in members), outputs)
    total = sum(member.share * member.outputs(tiles, nodes) for member in members)
    return probabilities(untile(np.asarray(total), len(inputs)).clip(0, 1))


class InnerFolds:
    """The training rows in folds that keep each group whole. `work` counts weights × rows."""

    def __init__(
        self,
        inputs: np.ndarray,
        targets: np.ndarray,
        groups: np.ndarray,
        row_weights: np.ndarray,
        rng: np.random.Generator,
    ):
        self.rng, self.work, self.outputs = rng, 0, targets.shape[1]
        long = len(inputs) > LONG_TABLE_ROWS
        self.steps = 150 if long else 60
        self.penalties = PENALTIES[1::2] if long else PENALTIES
        fold = stratified_group_folds(
            class_codes(targets), groups, 3 if long else 5, int(rng.integers(2**32))
        )
        # Sorted by fold, so that most tiles are either all trained on or skipped.
        self.order = np.argsort(fold, kind="stable")
        self.fold = fold[self.order]
        self.batch = make_batch(inputs[self.order], targets[self.order])
        self.held = [tile((self.fold == number)[:, None]) for number in range(fold.max() + 1)]
        mask = tile(row_weights[self.order, None])
        self._trained = [self.batch._replace(mask=mask * (1 - held)) for held in self.held]
        self._tested = [self.batch._replace(mask=mask * held) for held in self.held]
        self._trained_rows = (len(fold) - np.bincount(fold)).tolist()
        # Making these anew for each network would take longer than training it on a small table.
        self._nodes = cache(partial(_nodes, outputs=self.outputs))
        self._penalties = cache(partial(_penalties, outputs=self.outputs))

    def train(
        self, wiring: Wiring, start: np.ndarray, penalty: float, fold: int, steps: int | None = None
    ) -> Member:
        weights, penalties = start.copy(), self._penalties(wiring, penalty)
        nodes, steps = self._nodes(wiring.hidden), self.steps if steps is None else steps
        value, passes = minimise(weights, penalties, self._trained[fold], wiring, nodes, steps)
        self.work += 3 * passes * len(weights) * self._trained_rows[fold]
        return Member(wiring, weights, penalty, fold, value)

    def committee(self, wiring: Wiring, rework: Callable[[Member], Member]) -> list[Member]:
        """Networks with and without the hidden layer, since on most small tables it finds nothing.

        `rework` may change each one that is kept and has a hidden layer.
        """
        wirings = dict.fromkeys([Wiring(0, 0, 0, 0, wiring.direct), wiring])
        tried = [trial for candidate in wirings for trial in self._by_penalty(candidate)]
        least = min(loss for loss, _ in tried)
        weights = [(decay((loss - least) / _TEMPERATURE), members) for loss, members in tried]
        kept = [
            (weight, member)
            for weight, networks in weights
            if weight >= _LEAST_WEIGHT
            for member in networks
        ]
        total = sum(weight for weight, _ in kept)
        return [
            replace(rework(member) if member.wiring.hidden else member, share=weight / total)
            for weight, member in kept
        ]

    def held_out(self, members: list[Member]) -> np.ndarray:
        """Each row's probabilities, from the members that were not trained on it."""
        contributions = (
            len(self.held)
            * member.share
            * member.outputs(self.batch.inputs, self._nodes(member.wiring.hidden))
            * self.held[member.fold]
            for member in members
        )
        by_fold = untile(np.asarray(sum(contributions)), len(self.order))
        return probabilities(by_fold[np.argsort(self.order)].clip(0, 1))

    def _by_penalty(self, wiring: Wiring) -> Iterator[tuple[float, list[Member]]]:
        """From the strongest down, each penalty's held-out loss and its network for each fold."""
        members, least = list[Member](), np.inf
        for penalty in self.penalties:
            # A strong penalty flattens hidden nodes for good, so only a linear fit starts warm.
            warm = members and not wiring.hidden
            starts = (
                [member.weights for member in members]
                if warm
                else [self._start(wiring) for _ in self.held]
            )
            members = [
                self.train(wiring, start, penalty, fold) for fold, start in enumerate(starts)
            ]
            loss = sum(map(self._held_out_loss, members))
            yield loss, members
            if not loss <= least + _HOPELESS:
                return
            least = min(least, loss)

    def _start(self, wiring: Wiring) -> np.ndarray:
        hidden = 2 * self.rng.random((wiring.hidden, 1 + wiring.reads)) - 1
        hidden[:, 1:] *= 1.5 / np.sqrt(max(wiring.reads, 1))
        top = np.zeros((self.outputs, 1 + wiring.hidden + wiring.direct))
        top[:, 1 : 1 + wiring.hidden] = 0.6 * self.rng.random((self.outputs, wiring.hidden)) - 0.3
        return np.concatenate([hidden.ravel(), top.ravel()])

    def _held_out_loss(self, member: Member) -> float:
        nodes, spare = self._nodes(member.wiring.hidden), np.empty(len(member.weights))
        batch = self._tested[member.fold]
        return loss_and_gradient(member.weights, batch, member.wiring, nodes, spare)


def _nodes(hidden: int, outputs: int) -> Nodes:
    """Room for any network of up to `hidden` nodes."""
    return make_nodes(2 * hidden, outputs)


def _penalties(wiring: Wiring, penalty: float, outputs: int) -> np.ndarray:
    """The penalty on each weight."""
    first_output = wiring.hidden * (1 + wiring.reads)
    width = 1 + wiring.hidden + wiring.direct
    penalties = np.full(first_output + outputs * width, penalty, dtype=float)
    penalties[: first_output : 1 + wiring.reads] = penalty / 10
    # The outputs' thresholds are all but free, and stay finite for a class that a fold lacks.
    penalties[first_output::width] = 0.01
    return penalties
