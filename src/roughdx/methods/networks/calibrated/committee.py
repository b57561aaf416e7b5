"""Networks trained on inner folds at several penalties, and averaged by how well they predicted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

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

    def outputs(self, inputs: np.ndarray, outputs: int) -> np.ndarray:
        """The network's outputs, in the same tiled layout as `inputs`."""
        tiled = np.empty((len(inputs), outputs, inputs.shape[2]))
        fill_probabilities(self.weights, inputs, self.wiring, _nodes(self.wiring, outputs), tiled)
        return tiled


def averaged(members: list[Member], inputs: np.ndarray, outputs: int) -> np.ndarray:
    """Each class's probability, as a weighted mean over the committee's networks."""
    tiles = tile(inputs)
    total = sum(member.share * member.outputs(tiles, outputs) for member in members)
    return probabilities(untile(np.asarray(total), len(inputs)).clip(0, 1))


class InnerFolds:
    """The training rows in folds that keep each group whole. `work` counts weights × rows."""

    def __init__(
        self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray, rng: np.random.Generator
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

    def train(
        self, wiring: Wiring, start: np.ndarray, penalty: float, fold: int, steps: int | None = None
    ) -> Member:
        hidden = np.tile(np.r_[penalty / 10, np.full(wiring.reads, penalty)], wiring.hidden)
        # The thresholds are all but free, and stay finite for a class that a fold lacks.
        top = np.tile(np.r_[0.01, np.full(wiring.hidden + wiring.direct, penalty)], self.outputs)
        weights, batch = start.copy(), self.batch._replace(mask=self.batch.mask - self.held[fold])
        nodes, steps = _nodes(wiring, self.outputs), self.steps if steps is None else steps
        value, passes = minimise(weights, np.r_[hidden, top], batch, wiring, nodes, steps)
        self.work += 3 * passes * len(weights) * int((self.fold != fold).sum())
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
            * member.outputs(self.batch.inputs, self.outputs)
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
        return np.r_[hidden.ravel(), top.ravel()]

    def _held_out_loss(self, member: Member) -> float:
        batch, spare = (
            self.batch._replace(mask=self.held[member.fold]),
            np.empty(len(member.weights)),
        )
        return loss_and_gradient(
            member.weights, batch, member.wiring, _nodes(member.wiring, self.outputs), spare
        )


def _nodes(wiring: Wiring, outputs: int) -> Nodes:
    return make_nodes(2 * wiring.hidden, outputs)
