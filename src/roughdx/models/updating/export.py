"""An updated model as a graph: its equation, or its parent's whole graph and a recalibration."""

from copy import copy
from dataclasses import replace

import numpy as np
from onnx import compose, helper, load_from_string

from roughdx.models.graph import INPUT, Value
from roughdx.models.kinds import cox, logistic
from roughdx.models.updating.classifier import SUREST, UpdatedClassifier
from roughdx.models.updating.parent import SavedParent

_PREFIX = "parent_"


def probabilities(fitted: UpdatedClassifier, inputs: Value) -> Value:
    if isinstance(fitted.parent, SavedParent):
        sums = _log_odds(fitted.parent, inputs) * fitted.slope_ + fitted.intercept_
        return sums.from_log_odds(1)
    limited, formula = copy(fitted), fitted.formula_
    limits = formula.limits or [[None, None] for _ in formula.fill]
    limited.formula_ = replace(formula, limits=limits)
    return (cox if formula.baseline else logistic).export(limited, inputs)


def _log_odds(parent: SavedParent, inputs: Value) -> Value:
    zeros = inputs.columns([0]).apply("IsNaN").as_double() * 0
    columns = [zeros + typical for typical in parent.model.about.typical]
    for match in parent.matches:
        columns[match.place] = cells = inputs.columns([match.column])
        if match.values is not None:
            columns[match.place] = zeros + np.nan
            for level, value in enumerate(match.values):
                columns[match.place] = cells.equals(level).apply(
                    "Where", value, columns[match.place]
                )
    graph, joined = inputs.graph, columns[0].beside(*columns[1:])
    inner = compose.add_prefix_graph(load_from_string(parent.content).graph, _PREFIX)
    graph.nodes += [helper.make_node("Identity", [joined.name], [_PREFIX + INPUT]), *inner.node]
    graph.constants += inner.initializer
    risk = Value(graph, _PREFIX + "probabilities").columns([1]).at_least(SUREST).at_most(1 - SUREST)
    return (risk / (1 - risk)).apply("Log")
