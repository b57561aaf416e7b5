"""Read each table once before any job, so that a fault or a limit stops the run at once."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from roughdx.analyses.study import Study
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.models.shape import Shape
from roughdx.provenance.external_sets import suffix
from roughdx.provenance.keys import key_of
from roughdx.provenance.reach import reach_of
from roughdx.provenance.records import read_json, write_json
from roughdx.settings import PARAMS

# What the checks run. They are made again after a change to any of it.
READERS = (
    "roughdx.data.tables.described",
    "roughdx.data.tables.external",
    "roughdx.data.tables.subgroups",
    "roughdx.data.cells.folder",
    "roughdx.data.cells.measure",
    "roughdx.evaluation.splits",
)


def checked_shapes(keys: RunKeys) -> dict[str, Shape]:
    """Check each table that is present and return its shape, which is cached under its key."""
    shapes = {}
    for name, study in keys.studies.items():
        if not Path(study.config.data.path).exists():
            continue
        notes = keys.home(name) / f"preflight/all-{key_of(reach_of(*READERS).software)}"
        if not (notes / "shape.json").exists():
            write_json(notes / "shape.json", asdict(_read_shape(study)))
        shapes[name] = Shape(**read_json(notes / "shape.json"))
        dictionary = keys.sources[name].get("dictionary")
        if dictionary and not (marker := notes / f".readable-{key_of(dictionary)}").exists():
            _require_dictionary(study)
            write_json(marker, True)
        for set_name in study.externals:
            raw = keys.sources[name].get(f"external{suffix(set_name)}")
            marker = notes / f".readable-{key_of(study.external(set_name).keys, raw)}"
            if not marker.exists():
                _require_external(study, set_name)
                write_json(marker, True)
        named = _named_columns(study)
        if named and not (marker := notes / f".readable-{key_of(named)}").exists():
            _require_columns(study)
            write_json(marker, True)
    require_within_limits(keys.studies, shapes)
    return shapes


def _require_external(study: Study, name: str) -> None:
    from roughdx.data.tables.external import read_external
    from roughdx.data.tables.held_out import naming_set

    with naming_set(name):
        read_external(study.config.data, study.externals[name], study.reading().value[1])


def _require_dictionary(study: Study) -> None:
    from roughdx.data.tables.clean import clean
    from roughdx.data.tables.described import described_columns

    described_columns(*study.dictionary().value, clean(*study.reading().value)[0])


def _named_columns(study: Study) -> dict[str, Any]:
    if study.is_of_images:
        return {}
    by_model = {
        name: model.scope.columns for name, model in study.all_models.items() if model.scope.columns
    }
    curves = {
        key: value
        for model in study.all_models.values()
        for key, value in model.keys.items()
        if key.endswith(".splines") and value not in ("none", "auto")
    }
    # Whether a model suits the cases also depends on their follow-up.
    timed = {
        f"{name} with follow-up": model.keys
        for name, model in study.all_models.items()
        if study.config.data.time or model.kind.name in ("cox", "equation", "updated")
    }
    return by_model | curves | timed | study.setting("subgroups").keys | study.setting("site").keys


def _require_columns(study: Study) -> None:
    from roughdx.data.tables.clean import clean
    from roughdx.data.tables.subgroups import read_subgroups
    from roughdx.evaluation.splits import by_site
    from roughdx.models.censoring import require_censoring_allowed
    from roughdx.models.splines.settings import require_curves_read
    from roughdx.models.updating.parent import require_new_patients
    from roughdx.models.updating.settings import parent_files

    cases = clean(*study.reading().value)[0]
    for name, model in study.all_models.items():
        home = f"{PARAMS}: {study.home}: model {name}"
        read = cases.columns(model.scope.columns or (), home)
        for candidate in model.candidates(len(cases.y)).values():
            candidate.kind.check(candidate, cases, home)
            require_curves_read(candidate, cases, read, home)
            require_censoring_allowed(candidate, cases, home)
    for name, path in parent_files(study.all_models).items():
        require_new_patients(path, study.config.data, f"{PARAMS}: {study.home}: model {name}")
    read_subgroups(*study.grouping("subgroups").value, cases, "subgroups")
    for sites in read_subgroups(*study.grouping("site").value, cases, "site"):
        by_site(cases, sites)


def require_within_limits(studies: dict[str, Study], shapes: dict[str, Shape]) -> None:
    """Refuse tables that exceed a model's limits, and name every such limit in one error."""
    faults = dict.fromkeys(
        f"{PARAMS}: {studies[name].home}: model {model}: {limit}"
        for name, shape in shapes.items()
        for model, limit in studies[name].limits(shape)
        if limit.found > limit.most
    )
    if faults:
        raise RoughdxError("\n".join(faults))


def _read_shape(study: Study) -> Shape:
    """Read a study's data and return its shape.

    The readers are imported here, since a run with nothing to do needs none.
    """
    if study.is_of_images:
        from roughdx.data.cells.folder import list_images
        from roughdx.data.cells.measure import FEATURES

        images = list_images(Path(study.config.data.path))
        return Shape(
            len(images), len(FEATURES), len(FEATURES), len({image.label for image in images})
        )
    from roughdx.data.tables.clean import clean
    from roughdx.data.tables.declared import grouping_column
    from roughdx.data.tables.reading import read_table

    if study.config.site:  # It has joined `data.ignore`, which `clean` would blame.
        data = study.config.data
        grouping_column(study.config.site, "site", read_table(data).columns, data)
    return Shape.of(clean(*study.reading().value)[0])
