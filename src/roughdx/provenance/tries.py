"""Tries: each distinct setting of a model that was scored, and the file that keeps them.

The file has a try to a line. It reads the same in any order and with any line repeated, so git
can merge two branches' files by taking the lines of both.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughdx.errors import RoughdxError
from roughdx.evaluation.estimates import Estimate
from roughdx.evaluation.metrics import METRICS
from roughdx.provenance.external_sets import set_names, suffix
from roughdx.provenance.facts import Facts
from roughdx.provenance.keys import key_of
from roughdx.provenance.ledger import REPORTS, Ledger

TRIES = REPORTS / "tries.jsonl"
NO_SKILL = "no_skill"
# The settings that say which outcome is predicted, as opposed to how.
_OUTCOME = ("label", "positive", "classes", "sheet", "time", "horizon", "competing")


@dataclass(frozen=True)
class Try:
    """A setting of a model, and its cross-validated scores.

    Parameters
    ----------
    table : the hash of the raw table.
    design : the key of the table, its labels and its folds. Only tries that share it are pooled.
    settings : those of the reading, the folds and the model, under dotted keys. Unset ones are
        left out.
    scores : by metric, the scores of `folds` and `repeats`, the `influence` of blocks of
        patients, and the `cases` and `degrees_of_freedom` behind them. An undefined score is None.
    no_skill : the same for `no_skill`, in the same folds.
    external : the keys of the external sets that it was scored on.
    first : counts the runs that brought a new try. The starting point has the lowest number.
    revision : how often new software has changed its scores.
    """

    study: str
    model: str
    table: str
    design: str
    settings: dict[str, Any]
    fold_count: int
    scores: dict[str, dict[str, Any]]
    no_skill: dict[str, dict[str, Any]]
    external: tuple[str, ...] = ()
    first: int = 0
    revision: int = 0

    @property
    def id(self) -> str:
        return try_id(self.study, self.model, self.table, self.settings)

    def fold_scores(self, metric: str) -> np.ndarray:
        """The model's scores, with a row for each repeat and a column for each fold."""
        return np.array(self.scores[metric]["folds"], dtype=float).reshape(-1, self.fold_count)

    def no_skill_estimate(self, metric: str) -> Estimate:
        return replace(self, scores=self.no_skill).estimate(metric)

    def estimate(self, metric: str) -> Estimate:
        """The score with what its standard error needs. Folds stand in for missing blocks."""
        saved, folds = self.scores[metric], self.fold_scores(metric)
        repeats = np.array(saved["repeats"] or np.nanmean(folds, axis=1), dtype=float)
        if len(saved["influence"]) > 1:
            influence = np.array(saved["influence"], dtype=float)
            freedom = min(saved["degrees_of_freedom"], len(influence) - 1)
        else:
            spread = np.nan_to_num(folds - np.nanmean(folds)).ravel()
            influence, freedom = spread / np.sqrt(self.fold_count * folds.size), folds.size - 1
        return Estimate(
            value=float(np.nanmean(repeats)),
            repeats=repeats,
            influence=influence,
            cases=saved["cases"],
            degrees_of_freedom=freedom,
            of_risks=METRICS[metric].of_risks,
            fold_count=self.fold_count,
            folds=folds.ravel(),
        )

    def line(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"), allow_nan=False) + "\n"


def try_id(study: str, model: str, table: str, settings: Mapping[str, Any]) -> str:
    return key_of(study, model, table, settings)


def tried_settings(params: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that can move a model's scores, out of those of its steps.

    A threshold moves none, and neither do the inner folds that serve only to find it.
    """
    tunes = "tuning.score" in params or any(
        key.endswith(".kind") and value == "auto" for key, value in params.items()
    )
    settings = {}
    for key, value in sorted(json.loads(json.dumps(params)).items()):
        section = key.split(".", 2)[2] if key.startswith("studies.") else key
        is_idle = section.startswith("threshold.") or (section.startswith("tuning.") and not tunes)
        # A parent is told by its hash or its equation, as a table is, and not by its name.
        is_name = section == "data.path" or (key.startswith("models.") and key.endswith(".parent"))
        if not (is_idle or is_name or value in (None, [], {})):
            settings[key] = key_of(value) if section == "data.dictionary_coding" else value
    return settings


def external_key(
    study: str, params: Mapping[str, Any], sources: Mapping[str, Mapping[str, str]], name: str = ""
) -> str:
    """The key of an external set, which is a file, one of its sheets, or a part of the table."""
    role, keys = f"external{suffix(name)}", ("sheet", "column", "values", "from")
    part = (params.get(f"studies.{study}.{role}.{key}") for key in keys)
    return key_of(sources.get(role, sources["table"])["sha256"], [v for v in part if v])


def external_keys(ledger: Ledger, study: str) -> dict[str, str]:
    """The key of each of a study's external sets, by its name."""
    steps = {
        name: ledger.steps[f"{study}/read_external/all{suffix(name)}"]
        for name in set_names(ledger.facts, study)
    }
    return {
        name: external_key(study, step["params"], step["sources"], name)
        for name, step in steps.items()
    }


def tries_of(ledger: Ledger) -> Iterator[Try]:
    """The tries of one run. A run so old that it published no scores of folds has none."""
    facts = ledger.facts
    for study in ledger.studies:
        models = dict.fromkeys(row["model"].value for row in facts.table(study, "folds"))
        if NO_SKILL not in models:
            continue
        no_skill = _scores(facts, study, NO_SKILL)
        split = ledger.steps[f"{study}/split/cv"]
        reading = ledger.steps[split["inputs"]["cases"]]
        table = reading["sources"]["table"]["sha256"][:16]
        outcome = [reading["params"].get(f"studies.{study}.data.{key}") for key in _OUTCOME]
        external = sorted(external_keys(ledger, study).values())
        trainings = {
            id.partition("/cv.")[2]: step
            for id, step in ledger.steps.items()
            if id.startswith(f"{study}/train_")
        }
        for model in (model for model in models if model != NO_SKILL):
            yield Try(
                study,
                model,
                table,
                key_of(table, split["outputs"]["splits.csv"], [part for part in outcome if part]),
                tried_settings(reading["params"] | split["params"] | trainings[model]["params"]),
                facts[f"{study}.design.cv.folds"].value,
                _scores(facts, study, model),
                no_skill,
                tuple(external),
            )


_PARTS = {
    "folds": ("fold", "folds"),
    "repeats": ("repeat", "repeat_scores"),
    "influence": ("block", "influence"),
}


def _scores(facts: Facts, study: str, model: str) -> dict[str, dict[str, Any]]:
    rows = {
        name: facts.table(f"{study}.{model}.{part}", table)
        for name, (part, table) in _PARTS.items()
    }
    scores = {}
    for basis in facts.table(f"{study}.{model}.basis", "fold_basis"):
        metric = basis.id.rpartition(".")[2]
        scores[metric] = {name: [row.get(metric) for row in rows[name]] for name in _PARTS}
        scores[metric] |= {key: basis.get(key) for key in ("cases", "degrees_of_freedom")}
    return scores


def merged(*groups: Iterable[Try]) -> list[Try]:
    """Each try once, with its newest scores, its earliest number and all its external sets."""
    versions: dict[str, list[Try]] = {}
    for tried in (tried for group in groups for tried in group):
        versions.setdefault(tried.id, []).append(tried)
    tries = {
        id: replace(
            max(same, key=_recency) if len(same) > 1 else same[0],
            first=min(tried.first for tried in same),
            external=tuple(sorted({key for tried in same for key in tried.external})),
        )
        for id, same in versions.items()
    }
    return [
        tries[id] for id in sorted(tries, key=lambda id: (tries[id].study, tries[id].model, id))
    ]


def _recency(tried: Try) -> tuple[int, str]:
    return tried.revision, replace(tried, first=0, external=()).line()


def are_twins(tried: Try, other: Try) -> bool:
    """Whether two tries score alike in every fold, and differ only in settings that one lacks.

    An upgrade makes such a pair when it starts to record a setting.
    """
    metrics = tried.scores.keys() & other.scores.keys()
    settings = tried.settings.keys() & other.settings.keys()
    return (
        (tried.study, tried.model, tried.design) == (other.study, other.model, other.design)
        and all(tried.settings[key] == other.settings[key] for key in settings)
        and bool(metrics)
        and all(tried.scores[name]["folds"] == other.scores[name]["folds"] for name in metrics)
    )


def distinct(tries: Iterable[Try], run: Iterable[Try]) -> list[Try]:
    """The tries with twins counted once, as the present run's or else the most fully recorded."""
    present = {tried.id for tried in run}
    kept: list[Try] = []
    for tried in sorted(tries, key=lambda t: (t.id not in present, -len(t.settings), t.id)):
        twin = next((other for other in kept if are_twins(tried, other)), tried)
        kept.append(replace(twin, first=tried.first, external=tried.external))
    return merged(kept)


def next_number(known: Iterable[Try], study: str) -> int:
    return 1 + max((tried.first for tried in known if tried.study == study), default=0)


def with_run(known: list[Try], run: Iterable[Try]) -> list[Try]:
    """The known tries and those of a later run, whose scores replace any of the same setting."""
    by_id, numbered = {tried.id: tried for tried in known}, []
    for tried in run:
        if earlier := by_id.get(tried.id):
            moved = any(
                getattr(tried, part) != getattr(earlier, part)
                for part in ("design", "scores", "no_skill")
            )
            numbered.append(replace(tried, first=earlier.first, revision=earlier.revision + moved))
        else:
            numbered.append(replace(tried, first=next_number(known, tried.study)))
    return merged(known, numbered)


def as_text(tries: Iterable[Try]) -> bytes:
    return "".join(tried.line() for tried in tries).encode()


def counted_tries(text: bytes, ids: set[str]) -> list[Try]:
    """The tries of a file that a report counted. A merge may have brought more since."""
    return [tried for tried in parse(text, TRIES) if tried.id in ids]


def parse(text: bytes, name: object) -> list[Try]:
    """Read the text of a tries file. `name` says in an error where it came from."""
    tries = []
    for number, line in enumerate(text.splitlines(), 1):
        # Git leaves its marks of conflict where it was not told to take both sides' lines.
        if line.strip() and not line.startswith((b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")):
            try:
                saved = json.loads(line)
                tries.append(Try(**saved | {"external": tuple(saved["external"])}))
            except (ValueError, TypeError, KeyError):
                raise RoughdxError(
                    f"Line {number} of {name} is damaged. Restore the file from git, or delete "
                    "that line."
                ) from None
    return merged(tries)
