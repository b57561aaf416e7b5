"""The sections of a study, in order.

A section is a module with a `TITLE`, the table that it `NEEDS`, and a Jinja `TEMPLATE` that sees
the study as `v` and the module's own functions.
"""

from roughdx.report.sections import (
    account,
    calibration,
    choices,
    comparison,
    errors,
    external,
    holdout,
    learning,
    networks,
    paper,
    ranking,
    reducts,
    rules,
    thresholds,
    trainers,
    training,
)

SECTIONS = (
    *(comparison, external, choices, thresholds, calibration, errors),
    *(holdout, reducts, training),
    *(networks, rules, trainers, learning, ranking),
    *(account, paper),
)
