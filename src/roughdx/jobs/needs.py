"""The threads, memory and time that a job asks a scheduler for.

They are estimates from the table's size, with a wide margin. No result depends on them.
"""

from dataclasses import dataclass, replace
from math import ceil

from roughdx.models.shape import Shape
from roughdx.models.training import Training

MOST_THREADS = 8
# A worker takes seconds to start, so it must have this much to do.
SECONDS_PER_THREAD = 30
MARGIN = 5


@dataclass(frozen=True)
class Needs:
    seconds: float = 30
    worker_mb: float = 1500
    threads: int = 1

    @classmethod
    def to_read(cls, shape: Shape, predictions: int = 0, seconds: float = 0) -> "Needs":
        """The needs of a job that reads the cases and `predictions` of each, then works for
        `seconds`.
        """
        cells, predicted = shape.rows * shape.inputs, shape.rows * predictions
        memory = 800 + (100 * cells + 100 * predicted * shape.classes) / 1e6
        return cls(seconds + 2e-6 * cells + 1e-5 * predicted, memory)

    @classmethod
    def to_train(cls, training: Training, splits: int, shape: Shape) -> "Needs":
        base = cls.to_read(shape, splits, (splits + 1) * training.seconds(shape))
        memory = base.worker_mb + training.model.megabytes(shape)
        return cls(base.seconds, memory).shared_among(splits + 1)

    def shared_among(self, tasks: int) -> "Needs":
        """The same needs, with as many threads as the time and the number of tasks can use."""
        threads = min(int(self.seconds / SECONDS_PER_THREAD), tasks, MOST_THREADS)
        return replace(self, threads=max(threads, 1))

    def megabytes(self, threads: int) -> int:
        """The memory for this many workers, and for the process that collects their results."""
        return ceil(self.worker_mb * (threads + (threads > 1)))

    def minutes(self, threads: int) -> int:
        return 10 + ceil(MARGIN * self.seconds / threads / 60)
