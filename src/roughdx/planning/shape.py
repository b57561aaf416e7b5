"""The size of a study's table, known before any job starts."""

from dataclasses import asdict, dataclass
from pathlib import Path

from roughdx.provenance.keys import Step
from roughdx.provenance.records import read_json, write_json
from roughdx.study import Study


@dataclass(frozen=True)
class Shape:
    """`inputs` counts an attribute that is a category once for each level."""

    rows: int
    attributes: int
    inputs: int
    classes: int

    def weights(self, hidden: int) -> int:
        outputs = 1 if self.classes == 2 else self.classes
        return hidden * (self.inputs + 1) + outputs * (hidden + 1)


def shape_of(study: Study, reading: Step) -> Shape:
    """It is kept under the key of the step that reads the data, so each table is measured once."""
    path = reading.folder / "shape.json"
    if not path.exists():
        measure = _images if Path(study.data.path).is_dir() else _table
        write_json(path, asdict(measure(study)))
    return Shape(**read_json(path))


def require_readable(study: Study, reading: Step) -> None:
    """Try the external set once, so that a fault in it stops the run before any job."""
    if study.external and not (done := reading.folder / ".readable").exists():
        from roughdx.tables.external import read_external

        read_external(study.data, study.external)
        write_json(done, True)


def _table(study: Study) -> Shape:
    from roughdx.tables.clean import clean  # A run with nothing to do needs no polars.

    cases = clean(study.data, study.external)[0]
    return Shape(len(cases.y), len(cases.features), cases.inputs, len(cases.classes))


def _images(study: Study) -> Shape:
    from roughdx.cells.folder import list_images
    from roughdx.cells.measure import FEATURES

    images = list_images(Path(study.data.path))
    return Shape(len(images), len(FEATURES), len(FEATURES), len({one.label for one in images}))
