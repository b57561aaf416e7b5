"""The skill of the best of many tries, corrected for having been picked.

It is a bootstrap over folds, after Tsamardinos, Greasidou and Borboudakis (2018), "Bootstrapping
the out-of-sample predictions for efficient and accurate cross-validation", Machine Learning 107.
docs/sweeps.md has its bias and coverage in simulation.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from roughdx.evaluation.best import ROUNDING
from roughdx.evaluation.comparison import ALPHA, difference
from roughdx.evaluation.estimates import Estimate
from roughdx.evaluation.seeds import seed_for

DRAWS = 200  # In each repeat.


@dataclass(frozen=True)
class Gain:
    """The winner's skill less that of the starting point, with an interval for all the tries.

    The flags say whether tries that gather round the winner widened it, or lowered the skill.
    """

    value: float
    low: float
    high: float
    is_stricter: bool = False
    is_discounted: bool = False

    @property
    def is_shown(self) -> bool:
        return self.low > ROUNDING


@dataclass(frozen=True)
class Selection:
    """`skills` has each try's skill, the best first. `low` and `high` bound `corrected`."""

    skills: dict[str, float]
    corrected: float
    low: float
    high: float
    gain: Gain | None

    @property
    def winner(self) -> str:
        return next(iter(self.skills))

    @property
    def skill(self) -> float:
        return self.skills[self.winner]


def select(
    merits: Mapping[str, Estimate], no_skill: Estimate, perfect: float, start: str | None = None
) -> Selection:
    """Pick the best try, and correct its skill. Higher merits are better, up to `perfect`.

    The order of `merits` does not matter: a tie goes to `start`, and then to the first name.
    """
    span = perfect - no_skill.value
    names = sorted(merits, key=lambda name: (-merits[name].value, name != start, name))
    skills = {name: (merits[name].value - no_skill.value) / span for name in names}
    winner = merits[names[0]]
    gains = np.array([merits[name].folds - no_skill.folds for name in names]) / span
    of_picked, of_winner = out_of_bag(gains.reshape(len(names), -1, no_skill.fold_count))
    # Pairing on the same draws leaves no correction at all where every draw picks the winner.
    corrected = skills[names[0]] - max(float(np.mean(of_winner - of_picked)), 0)
    below, above = np.quantile(of_picked, [ALPHA / 2, 1 - ALPHA / 2]) - of_picked.mean()
    # A few folds have few distinct draws, so the variance between patients sets a least width.
    ahead = difference(winner, no_skill)
    margin = (ahead.high - ahead.value) / span
    low, high = corrected + min(below, -margin), min(corrected + max(above, margin), 1)
    gain = None
    if start is not None and start != names[0]:
        gap = difference(winner, merits[start])
        rivals, gathered = len(names) - 1, gathering(gains, names.index(start))
        # A search that builds on its winner has in effect ruled out more settings than it tried.
        ends = gap.ends(ALPHA / rivals ** (1 + gathered / 2))
        inherited = 0.0
        if gap.ends(ALPHA / rivals)[0] <= ROUNDING:
            # Its later tries all inherit the winner's luck, which no draw among them can show.
            inherited = gathered * max(corrected - skills[start], 0)
            corrected, low = corrected - inherited, low - inherited
        value, least, most = (end / span for end in (gap.value, *ends))
        gain = Gain(value, least, most, gathered > 0 and rivals > 1, bool(inherited > 0))
    return Selection(skills, corrected, float(low), float(high), gain)


def gathering(gains: np.ndarray, start: int) -> float:
    """How far the tries gather round the winner rather than the start, from 0 to 1.

    `gains` has a row for each try, with the winner's first. Tries are compared by which folds they
    find hard. It is 1 once the winner's squared distance from their mean is half the start's.
    """
    patterns = gains[:, np.isfinite(gains).all(axis=0)]
    patterns = patterns - patterns.mean(axis=1, keepdims=True)
    of_winner, of_start = ((patterns[[0, start]] - patterns.mean(axis=0)) ** 2).mean(axis=1)
    return float(np.clip(2 * (1 - of_winner / of_start), 0, 1)) if of_start > ROUNDING else 0


def out_of_bag(gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each draw of folds, the gain on the undrawn folds of the try picked and of the first try.

    `gains` is by try, repeat and fold. A draw stays within one repeat, because another repeat's
    folds hold the same patients. A fold whose score is undefined is left out.
    """
    of_picked, of_first = [], []
    for repeat in range(gains.shape[1]):
        folds = gains[:, repeat, np.isfinite(gains[:, repeat]).all(axis=0)].T
        if len(folds) < 2:
            continue
        counts = draw_folds(len(folds), repeat)
        undrawn = (counts == 0) / (counts == 0).sum(axis=1, keepdims=True)
        # Summed fold by fold, since a matrix product's last bits depend on the CPU.
        inside, outside = (
            sum(
                (np.outer(weight, fold) for weight, fold in zip(weights.T, folds, strict=True)),
                np.zeros((len(counts), len(gains))),
            )
            for weights in (counts, undrawn)
        )
        of_picked.append(outside[np.arange(len(counts)), inside.argmax(axis=1)])
        of_first.append(outside[:, 0])
    undefined = [np.array([np.nan])]
    return np.concatenate(of_picked or undefined), np.concatenate(of_first or undefined)


def draw_folds(fold_count: int, repeat: int) -> np.ndarray:
    """How often each draw holds each fold. Draws that leave no fold out are dropped."""
    rng = np.random.default_rng(seed_for(0, "selection", repeat))
    drawn = rng.integers(fold_count, size=(DRAWS, fold_count))
    counts = (drawn[:, :, None] == np.arange(fold_count)).sum(axis=1)
    return counts[(counts == 0).any(axis=1)]
