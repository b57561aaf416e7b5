"""The sizes past which a method is refused. They stand here so that planning needs no numba."""

# Both the search and the number of reducts grow exponentially with the attributes.
ALL_REDUCTS_MAX_ATTRIBUTES = 20
# An epoch takes time in proportion to rows * weights**2 + weights**3.
LM_MAX_WEIGHTS = 1_000
LM_MAX_ROWS = 20_000
# Noise needs nearly one rule a row, and each rule is a pass over the table.
RULES_MAX_ROWS = 5_000
RULES_MAX_ATTRIBUTES = 100
MOST_CONDITIONS = 12  # A card of n conditions sorts the rows into up to 2^n cells.
