"""A saved model that is to be updated, matched by name to the columns and levels of new cases."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError
from roughdx.models.formula import Formula, Term
from roughdx.models.metadata import About
from roughdx.models.saved import SavedModel
from roughdx.settings import plain

_opened = lru_cache(maxsize=1)(SavedModel)


@dataclass(frozen=True)
class Match:
    """The new table's `column` is the parent's column `place`.

    For a category, `values` has what the parent reads for each of the new table's levels.
    """

    column: int
    place: int
    values: list[float] | None


@dataclass(frozen=True)
class SavedParent:
    content: bytes
    matches: list[Match]

    @classmethod
    def of(cls, path: str, sha256: str, cases: Cases) -> "SavedParent":
        if not Path(path).is_file():
            raise RoughdxError(
                f"There is no file {path}. Paths start at the folder of params.yaml. If the file "
                "is under DVC, run `dvc pull`."
            )
        content = Path(path).read_bytes()
        if hashlib.sha256(content).hexdigest() != sha256:
            raise RoughdxError(f"{path} changed during the run. Run again.")
        about = SavedModel.load(Path(path)).about
        if content.startswith(b"PK"):
            from roughdx.models.format1 import migrated

            content = migrated(content)
        _require_same_outcome(about, cases, path)
        return cls(content, [_match(about, place, cases, path) for place in about.read.tolist()])

    @property
    def model(self) -> SavedModel:
        return _opened(self.content)

    def risks(self, X: np.ndarray) -> np.ndarray:
        inputs = np.tile(self.model.about.typical, (len(X), 1))
        for match in self.matches:
            values = X[:, match.column]
            if match.values is not None:
                values = np.r_[match.values, np.nan][np.nan_to_num(values, nan=-1).astype(int)]
            inputs[:, match.place] = values
        return self.model.run(inputs)[0][:, 1]

    def formula(self, columns: int) -> Formula | None:
        """The parent's equation over the new table's columns, if its file has one."""
        if "equation" not in self.model.entries:
            return None
        saved = json.loads(self.model.entries["equation"])
        old = Formula(**saved | {"terms": [Term(**term) for term in saved["terms"]]})
        terms, fill, intercepts = [], [0.0] * columns, np.array(old.intercepts)
        limits: list[list[float | None]] = [[None, None] for _ in fill]
        for match in self.matches:
            its_terms = [term for term in old.terms if term.column == match.place]
            if match.values is None:
                terms += [replace(term, column=match.column) for term in its_terms]
                fill[match.column] = old.fill[match.place]
                limits[match.column] = old.limits[match.place] if old.limits else [None, None]
                continue
            # What each level adds, and then a missing cell, against the level that fills gaps.
            about = self.model.about
            rare = about.rare.get(about.schema.features[match.place], [])
            rows = np.tile(old.fill, (len(match.values) + 1, 1))
            rows[:, match.place] = np.r_[match.values, np.nan]
            rows[np.isin(rows[:, match.place], rare), match.place] = np.nan
            added = replace(old, terms=its_terms).sums(rows) - old.intercepts
            usual = int(np.argmax(np.array(match.values) == old.fill[match.place]))
            fill[match.column], intercepts = float(usual), intercepts + added[usual]
            for level, weights in enumerate((added - added[usual]).tolist()):
                if any(weights) and level < len(match.values):
                    terms.append(Term(match.column, "is", float(level), weights))
                elif any(weights):
                    terms.append(Term(match.column, "missing", None, weights))
        is_plain = not old.limits and all(term.test != "missing" for term in terms)
        return Formula(
            terms,
            fill,
            intercepts.tolist(),
            limits=[] if is_plain else limits,
            times=old.times,
            baseline=old.baseline,
        )


def require_new_patients(path: str, data: Data, home: str) -> None:
    """Refuse a parent of another outcome column, or one that was fitted on this very table."""
    (cleaning,) = SavedModel.load(Path(path)).about.provenance["upstream"].values()
    settings = plain(cleaning["params"])
    if _key(label := settings.get("label") or "") != _key(data.label or ""):
        raise RoughdxError(
            f"{home}: {path} predicts {label!r}, and this study's label is {data.label!r}. If they "
            "are the same outcome, give the column its old name."
        )
    fitted_on = {raw["sha256"] for raw in cleaning["sources"].values()}
    table = hashlib.sha256(Path(data.path).read_bytes()).hexdigest()
    if table in fitted_on and settings.get("sheet") == data.sheet:
        raise RoughdxError(
            f"{home}: {path} was fitted on this same table, so its scores here would flatter it. "
            "Give the study a table of only the new patients."
        )


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _place(name: str, names: list[str]) -> int | None:
    alike = (place for place, other in enumerate(names) if _key(other) == _key(name))
    return names.index(name) if name in names else next(alike, None)


def _require_same_outcome(about: About, cases: Cases, path: str) -> None:
    def period(horizon: float, unit: str | None) -> str:
        return f"a horizon of {horizon:g} {unit or ''}".strip()

    then, now = about.follow_up, cases.follow_up
    if then and now:
        units = {then["unit"], now.wording.unit} - {None}
        is_same = then["horizon"] == now.horizon and len(units) < 2
    else:
        is_same = not then and not now
    if not is_same:
        theirs = period(then["horizon"], then["unit"]) if then else "no follow-up"
        ours = period(now.horizon, now.wording.unit) if now else "no follow-up"
        raise RoughdxError(f"{path} has {theirs}, and this study has {ours}. They must agree.")
    if list(map(_key, about.classes)) != list(map(_key, cases.classes)):
        raise RoughdxError(
            f"{path} predicts another outcome: its classes are {about.classes}, and this study's "
            f"are {cases.classes}. Use the same labels, and the same `positive`."
        )


def _match(about: About, place: int, cases: Cases, path: str) -> Match:
    name, levels = about.schema.features[place], about.schema.levels[place]
    if (column := _place(name, cases.features)) is None:
        raise RoughdxError(
            f"{path} reads the column {name!r}, which is not among this study's attributes. "
            "Add it to the table or, if it was set aside, to `data.keep`."
        )
    units = [
        source.conventions.of(heading).unit
        for source, heading in ((about.schema, name), (cases, cases.features[column]))
    ]
    if all(units) and _key(units[0] or "") != _key(units[1] or ""):
        raise RoughdxError(f"{path} reads {name!r} in {units[0]}, and this table has {units[1]}.")
    new_levels = cases.levels[column]
    if bool(levels) != bool(new_levels):
        form, setting = ("categories", "categorical") if levels else ("numbers", "numeric")
        raise RoughdxError(f"{path} reads {name!r} as {form}. List it under `data.{setting}`.")
    if not levels or not new_levels:
        return Match(column, place, None)
    codes = [_place(level, levels) for level in new_levels]
    is_unknown = np.isin(cases.X[:, column], [at for at, code in enumerate(codes) if code is None])
    if is_unknown.mean() > 0.5 or all(code is None for code in codes):
        raise RoughdxError(
            f"Most values of {name!r} are categories that {path} has not met. Write them as the "
            "table that it was fitted on did."
        )
    return Match(column, place, [np.nan if code is None else float(code) for code in codes])
