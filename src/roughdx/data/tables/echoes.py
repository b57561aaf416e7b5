"""Columns that follow from the label: a second record of it, or what only the ill are given."""

from collections.abc import Iterator

import numpy as np
from scipy.special import gammaln

from roughdx.data.tables.bands import holds_bands
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.leaks import CHANCE, COARSE, PER_VALUE, beyond_chance, counts_by_value
from roughdx.data.tables.spelling import value_key

# The mean share of a class that a column must get right: in any words, and in the label's own.
AGREES, AGREES_IN_WORDS = 0.92, 0.75
# The share of a class that must have a finding: usually, and where the classes lie far apart.
MANY, MOST = 0.3, 0.75
RARER = 60  # A finding is one class's alone if it is this many times as rare in the others.
_FEW = 4  # Of classes, or of treatments.
_NO = (
    "0 - no n f false none not never absent neg negative normal nil untreated nein kein keine non "
    "aucun ninguno nao não nee nej nie нет 否 无 無 なし 阴性"
)
_YES = "1 2 + yes y t true present pos positive abnormal ja oui si sí sim да 是 有 あり 阳性"
_ABSENT, _PRESENT = (frozenset(map(value_key, words.split())) for words in (_NO, _YES))


def repeats_label(cases: Cases, column: int, independent: int) -> bool:
    """Whether a column of a few values agrees with the label in nearly all of its filled cells."""
    values, levels, k = cases.X[:, column], cases.levels[column], len(cases.classes)
    most = COARSE + k if levels else k
    if len(np.unique(values[:1000])) > most + 1:  # Most columns show at once that they have more.
        return False
    table = counts_by_value(values, cases.y, k)
    if not 2 <= len(table) <= most or holds_bands(levels):
        return False
    filled = int(independent * (table.sum() / len(values)))
    if table.sum(axis=0).min() < PER_VALUE or len(table) * PER_VALUE > filled:
        return False
    words = set(map(value_key, cases.classes))
    same_words = words - _ABSENT - _PRESENT and words <= set(map(value_key, levels or ()))
    agreement = (table / table.sum(axis=0)).max(axis=1).sum() / k
    # A sensitive test for a rare disease agrees as well, but most of its alarms are false.
    right = table.max(axis=1).sum() - table.sum(axis=0).max()
    if same_words:
        enough = agreement >= AGREES_IN_WORDS
    else:
        enough = agreement >= AGREES and right >= 0.5 * (table.sum() - table.sum(axis=0).max())
    return bool(enough and beyond_chance(table, 0, filled, len(cases.features)))


def exclusive_findings(cases: Cases, independent: int) -> list[str]:
    """The features with a finding that many of one class have, and next to nobody else.

    Against healthy volunteers every sign of a disease is such a finding. Then measurements have
    ranges that only the ill reach as well, and a finding must be in most of the ill to count.
    """
    if len(cases.classes) > _FEW:
        return []  # Among many diseases, each has its own signs.
    shares, measurements = {}, []
    for name, levels, values in zip(cases.features, cases.levels, cases.X.T, strict=True):
        findings = _findings(values, levels)
        shares[name] = max(
            (_exclusive_share(has, cases, independent) for has in findings), default=0
        )
        if levels is None and not shares[name]:
            measurements.append(values)
    if not any(shares.values()):
        return []
    apart = sum(_has_exclusive_range(values, cases.y) for values in measurements)
    least = MOST if apart >= 2 or len(cases.classes) > 2 else MANY
    return [name for name, share in shares.items() if share >= least]


def _findings(values: np.ndarray, levels: list[str] | None) -> Iterator[np.ndarray]:
    """Yield a mask for each possible finding: a filled cell, an amount above zero, or a level."""
    known = ~np.isnan(values)
    if not known.all():
        yield known
    if levels is None:
        lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
        if lowest == 0:
            yield values > 0
        elif ((values == lowest) | (values == highest) | ~known).all():
            yield from (values == lowest, values == highest)
        return
    absent = [code for code, level in enumerate(levels) if _says_absent(level)]
    if absent:
        yield known & ~np.isin(values, absent)
    elif len(levels) > _FEW or holds_bands(levels):
        return  # No level stands for nothing found.
    else:
        yield known & (values != np.bincount(values[known].astype(int), minlength=1).argmax())
    if len(levels) <= COARSE:
        yield from (values == code for code in range(len(levels)) if code not in absent)


def _says_absent(level: str) -> bool:
    """Whether a level means "absent" by its first word (`not given`) or its last (`0_no`)."""
    words = level.replace("_", " ").split() or [level]
    return value_key(words[0]) in _ABSENT or value_key(words[-1]) in _ABSENT


def _exclusive_share(has: np.ndarray, cases: Cases, independent: int) -> float:
    """The share of a class that has the finding, if the others lack it beyond chance; else 0."""
    members = [cases.y == label for label in range(cases.y.max() + 1)]
    sizes = np.array([np.count_nonzero(member) for member in members])
    counts = np.array([np.count_nonzero(member & has) for member in members])
    if len(sizes) > 2:  # The largest class is taken for the well.
        controls = sizes.argmax()
        sizes, counts = (
            np.array([by_class[controls], by_class.sum() - by_class[controls]])
            for by_class in (sizes, counts)
        )
    shares = counts / sizes
    ill = int(shares.argmax())
    if shares[ill] < max(MANY, RARER * shares[1 - ill]):
        return 0
    scale = independent / len(cases.y)
    ways = _log_choose(sizes * scale, counts * scale).sum()
    chance = ways - _log_choose(independent, counts.sum() * scale)
    return float(shares[ill]) if chance < np.log(CHANCE / 10 / len(cases.features)) else 0


def _log_choose(n: np.ndarray | float, k: np.ndarray | float) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _has_exclusive_range(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether many of one class lie beyond nearly all the others."""
    known = ~np.isnan(values)
    for label in range(y.max() + 1):
        inside, others = values[known & (y == label)], values[known & (y != label)]
        if min(len(inside), len(others)) >= 4 * PER_VALUE:
            low, high = np.quantile(others, [0.005, 0.995])
            if max((inside < low).mean(), (inside > high).mean()) >= 0.5:
                return True
    return False
