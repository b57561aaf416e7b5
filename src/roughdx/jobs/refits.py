"""Refit a model on bootstrap samples of patients, on demand, and cache the fits in results/."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.seeds import seed_for
from roughdx.jobs.workers import in_parallel, with_progress
from roughdx.models.saved import SUFFIX, SavedModel
from roughdx.models.shape import Shape
from roughdx.models.training import Training
from roughdx.provenance.keys import file_hash
from roughdx.provenance.records import RECORD, DamagedResult, intact_record, write_json, write_whole

REFITS = 50


def refitted(trained: Path, cleaned: Path, training: Training) -> Iterator[SavedModel]:
    """Return a model's bootstrap refits, fitting them if they are not cached.

    `trained` and `cleaned` are the folders of the model's result and of its cases.
    """
    folder = trained.parents[1] / "refit" / trained.name
    names = [f"{draw}{SUFFIX}" for draw in range(REFITS)]
    with suppress(DamagedResult):
        intact_record(folder)
        return (SavedModel((folder / name).read_bytes()) for name in names)
    from joblib import cpu_count

    intact_record(cleaned)
    cases = Cases.load(cleaned)
    print(f"Fitting the model {REFITS} more times, once for all later calls.", file=sys.stderr)
    slow = REFITS * training.seconds(Shape.of(cases)) > 10
    tasks = ((training, cases, draw) for draw in range(REFITS))
    files = with_progress(
        in_parallel(_refit, tasks, min(cpu_count(), 8) if slow else 1), REFITS, "refits"
    )
    # Listed first, so that the files of a stopped call are deleted with their data.
    write_json(folder / RECORD, {"outputs": dict.fromkeys(names)})
    for content, name in zip(files, names, strict=True):
        write_whole(folder / name, content)
    write_json(folder / RECORD, {"outputs": {name: file_hash(folder / name) for name in names}})
    return refitted(trained, cleaned, training)


def resampled(cases: Cases, seed: int) -> np.ndarray:
    """The positions of patients drawn with replacement, until every class has two of them."""
    rng, patients = np.random.default_rng(seed), np.unique(cases.groups, return_inverse=True)[1]
    count, classes = patients.max() + 1, range(len(cases.classes))
    for _ in range(1000):
        times = np.bincount(rng.integers(count, size=count), minlength=count)[patients]
        if all(len(np.unique(patients[(times > 0) & (cases.y == label)])) > 1 for label in classes):
            break
    return np.repeat(np.arange(len(patients)), times)


def _refit(training: Training, cases: Cases, draw: int) -> bytes:
    from roughdx.evaluation.fitting import fit_split
    from roughdx.evaluation.splits import Split
    from roughdx.models.saving import graph_of

    rows = resampled(cases, seed_for(training.seed, "refit", draw))
    fitted = fit_split(training.build(cases, f"refit {draw}"), cases, Split(0, 0, rows, rows[:0]))
    return graph_of(fitted, training.model, cases).SerializeToString()
