"""An equation with curves, as a part of an ONNX graph."""

import numpy as np

from roughdx.models.formula import Formula, Term
from roughdx.models.graph import Value


def sums(formula: Formula, inputs: Value) -> Value:
    """Add the steps of `Formula.sums` to the graph, for all terms of one form at a time."""
    low, high = np.array(formula.limits, dtype=float).T
    values = inputs.filled(np.array(formula.fill))
    values = values.at_least(np.where(np.isnan(low), -np.inf, low))
    values = values.at_most(np.where(np.isnan(high), np.inf, high))
    forms: dict[tuple[str, bool], list[Term]] = {}
    for term in formula.terms:
        forms.setdefault((term.test, term.shift is None), []).append(term)
    # This gives the sum a line for each row, even if there is no term.
    total = inputs.columns([0]).apply("IsNaN").as_double() * 0 + formula.intercepts
    for terms in forms.values():
        total = total + _terms(terms, inputs, values) @ [term.weights for term in terms]
    return total


def _terms(terms: list[Term], inputs: Value, values: Value) -> Value:
    test, columns = terms[0].test, [term.column for term in terms]
    if test == "missing":
        return inputs.columns(columns).apply("IsNaN").as_double()
    x = values.columns(columns)
    if test == "is":
        return x.equals([term.against for term in terms]).as_double()
    if test in ("≥", "<"):
        reached = (x >= [term.against for term in terms]).as_double()
        return reached if test == "≥" else 1 - reached
    if terms[0].shift is not None:
        x = (x + [term.shift for term in terms]).apply("Log")
    if test != "cubic":
        return x
    knot, first, penultimate, last = np.array([term.cubic_knots for term in terms]).T

    def cube(start: np.ndarray) -> Value:
        beyond = (x - start).at_least(0)
        return beyond * beyond * beyond

    ends = cube(last) * (penultimate - knot) - cube(penultimate) * (last - knot)
    return (cube(knot) + ends / (last - penultimate)) / (last - first) ** 2
