"""Colours that can be told apart."""

from collections.abc import Iterable
from itertools import cycle

# Okabe and Ito's first, which are safe for colour-blind readers. A test keeps every pair far apart.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#9C7BFF", "#7FC800"),
    *("#B0004F", "#4B1FA8", "#E01FE0", "#808000", "#7A4A12", "#0B5D4B", "#00D5D5", "#FF7F7F"),
    *("#1F3BFF", "#5A2A5A", "#F01010", "#C9B37E"),
)
# For the model with no skill, and for marks that are not picked out.
INK, QUIET = "#1B242C", "#97A3AE"


def coloured(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(PALETTE)))
