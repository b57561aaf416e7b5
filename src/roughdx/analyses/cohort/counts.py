"""Which counts of a table's columns may be published. Table 1 and the subgroups share the answer.

A category is often saved as adjacent columns of zeros and ones, one for each level. The count of
a rare level would then be the total less those of the other columns, so they are judged together.
"""

import numpy as np

from roughdx.data.tables.columns import MAX_LEVELS
from roughdx.privacy import HIDDEN, Suppression, indicator_runs, suppress_small_cells


class CountGate:
    """Decides which counts of the columns of `X` are hidden. `classes` are numbered from zero."""

    def __init__(self, X: np.ndarray, classes: np.ndarray, patients: np.ndarray):
        self.classes, self.patients = classes, patients
        self.width = int(classes.max()) + 1
        self.total_hidden = np.zeros(X.shape[1], dtype=bool)
        self.class_hidden = np.zeros((X.shape[1], self.width), dtype=bool)
        for run in (run for run in indicator_runs(X) if run.stop - run.start <= MAX_LEVELS):
            ones, size = X[:, run] == 1, run.stop - run.start
            # The level that has no column comes last, so it is the first to cover for another.
            levels = np.where(ones.any(axis=1), ones.argmax(axis=1), size)
            levels[np.isnan(X[:, run]).any(axis=1) & (levels == size)] = -1
            suppressed = suppress_small_cells(levels, classes, patients, (size + 1, self.width))
            self.total_hidden[run] |= [bool(mark) for mark in suppressed.marks[:size]]
            self.class_hidden[run] |= suppressed.by_class[:size]

    def suppression(self, column: int | None, levels: np.ndarray, size: int) -> Suppression:
        """Return the counts to hide for one column.

        `levels` has each row's index among `size` levels, or -1 if it is missing. `column` is the
        column's index in `X`, or None if it is not an attribute.
        """
        suppressed = suppress_small_cells(levels, self.classes, self.patients, (size, self.width))
        if column is None:
            return suppressed
        others = HIDDEN if self.total_hidden[column] else None
        marks = [mark or others for mark in suppressed.marks]
        return Suppression(marks, suppressed.by_class | self.class_hidden[column])
