"""What a reader can work out of a table of counts, found by integer programming."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp


def possible(totals, by_class, class_totals):
    """The least and the most that each level's count in each class can be.

    A published figure is a number, "<5" for one to four, or "hidden".
    """
    shape = len(totals), len(class_totals)
    cells = np.eye(shape[0] * shape[1]).reshape(*shape, -1)
    sums = np.vstack([cells.sum(axis=1), cells.sum(axis=0), *cells])
    told = [*totals, *class_totals, *(figure for line in by_class for figure in line)]
    marks = {"<5": (1, 4), "hidden": (0, np.inf)}
    known = LinearConstraint(sums, *np.array([marks.get(one, (one, one)) for one in told]).T)

    def least(weights):
        return round(milp(weights, constraints=known, integrality=1, bounds=Bounds(0)).fun)

    def span(weights):
        return least(weights), -least(-weights)

    return lambda levels, classes: span(cells[levels][:, classes].sum(axis=(0, 1)))
