"""The tries of a study ranked, and the skill of the best one corrected for having been picked."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from roughdx.evaluation.comparison import ALPHA, LEVEL
from roughdx.evaluation.estimates import merit
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.selection import DRAWS, Selection, select
from roughdx.provenance.facts import Column, Table
from roughdx.provenance.tries import Try

SKILL = Column("Skill", "percent", "The share of the way from no skill to a perfect {score}.")
SCORE = Column("Ranked by", "name")
_END = (
    "An end of the {level} interval of the corrected skill, from the spread over the draws of "
    "folds or the variance between patients, whichever is wider."
)
_BOUND = f"By a paired test at {ALPHA}, with Bonferroni's adjustment for the {{tried}} tries."
TRIES = {
    "tried": Column(
        "Tries",
        "count",
        "Distinct settings of the models that were scored on this table and folds.",
    ),
    "runs": Column("Runs", "count", "Runs that brought a new try."),
    "score": SCORE,
    "level": Column("Confidence", "percent0"),
    "winner": Column("Best try", "name", "The best cross-validated {score} of {tried} tries."),
    "skill": SKILL,
    "corrected": Column(
        "Corrected skill",
        "percent",
        f"The best try's skill of {{skill}}, less what picking it from {{tried}} added. In {DRAWS} "
        "draws a repeat, a try is picked on folds drawn with replacement and scored on the others. "
        "If the tries gather round the winner, a lead over the start that is not shown is "
        "discounted too.",
    ),
    "low": Column("Corrected skill, from", "percent", _END),
    "high": Column("Corrected skill, to", "percent", _END),
    "start": Column("Starting point", "name", "The best try of the first run."),
    "gain": Column(
        "Ahead of the start",
        "points",
        "The best try's skill less the start's, in percentage points.",
    ),
    "gain_low": Column("Ahead of the start, from", "points", _BOUND),
    "gain_high": Column("Ahead of the start, to", "points", _BOUND),
    "verdict": Column("Against the start", "text", _BOUND),
    "method": Column("Method", "text", "The steps that were applied to these tries."),
}
RANKED = {
    "rank": Column("Rank", "count", "By cross-validated {score}."),
    "name": Column("Model", "name"),
    "settings": Column("Settings that differ", "name"),
    "score": SCORE,
    "skill": SKILL,
}
SWEPT = {
    "name": Column("Model", "name"),
    "setting": Column("Setting", "name"),
    "value": Column("Value", "name"),
    "score": SCORE,
    "skill": SKILL,
}


def tries_tables(study: str, tries: Sequence[Try], primary: str) -> list[Table]:
    """The summary, the ranking and the most swept setting, of tries that share their folds."""
    by_id, inputs, score = {tried.id: tried for tried in tries}, ["scores"], METRICS[primary].label
    picked, start = _pick(by_id, primary)
    differing = {id: differing_settings(tried, tries) for id, tried in by_id.items()}
    listed = {id: settings_text(settings) for id, settings in differing.items()}
    labels = {id: by_id[id].model + (f" ({text})" if text else "") for id, text in listed.items()}
    runs = len({tried.first for tried in tries})
    cells = {"tried": len(by_id), "runs": runs, "score": score, "level": LEVEL}
    cells |= {"winner": labels[picked.winner], "skill": picked.skill}
    cells |= {"corrected": picked.corrected, "low": picked.low, "high": picked.high}
    if runs > 1:
        cells |= {"start": labels[start], "verdict": "is the starting point"}
    if gain := picked.gain:
        cells |= {"gain": gain.value, "gain_low": gain.low, "gain_high": gain.high}
        cells["verdict"] = f"is {'' if gain.is_shown else 'not '}shown to beat the starting point"
    if len(by_id) > 1:
        cells["method"] = _method(picked, runs, score)
    summary, ranked = Table("tries", TRIES), Table("tries_ranked", RANKED)
    summary.add(f"{study}.tries", cells, inputs)
    swept, (model, setting) = Table("tries_swept", SWEPT), _most_swept(by_id, differing)
    for rank, (id, skill) in enumerate(picked.skills.items(), 1):
        shared = {"score": score, "skill": skill}
        cells = {"rank": rank, "name": by_id[id].model, "settings": listed[id] or None}
        ranked.add(f"{study}.tries.rank.{rank}", cells | shared, inputs)
        if by_id[id].model == model:
            cells = {"name": model, "setting": setting, "value": _spelt(differing[id][setting])}
            swept.add(f"{study}.tries.swept.{rank}", cells | shared, inputs)
    return [summary, ranked, swept]


def _method(picked: Selection, runs: int, score: str) -> str:
    """The sentences for a paper's methods, of only those steps that were applied."""
    in_runs = f", in {runs:,} runs" if runs > 1 else ""
    text = (
        f"In all, {len(picked.skills):,} model configurations were evaluated on the same "
        f"folds{in_runs}. Skill was the share of the way from the no-skill model to a perfect "
        f"{score}. We corrected the best configuration's skill for its selection by drawing the "
        "folds of each repeat with replacement, selecting on the drawn folds and scoring on the "
        "others."
    )
    if gain := picked.gain:
        text += (
            " We compared it with the initial configuration, which was the best of the first run, "
            "with Bonferroni's adjustment."
        )
        effects = ["that test was made stricter"] if gain.is_stricter else []
        effects += ["its unconfirmed gain was discounted"] if gain.is_discounted else []
        if effects:
            text += (
                " Because the configurations' scores across the folds resembled the best one's "
                f"more than the initial one's, {', and '.join(effects)}."
            )
    return text


def _pick(by_id: Mapping[str, Try], primary: str) -> tuple[Selection, str]:
    """The selection among the tries, and the id of the starting point."""
    merits = {id: merit({primary: tried.estimate(primary)}, primary) for id, tried in by_id.items()}
    start = min(by_id, key=lambda id: (by_id[id].first, -merits[id].value, id))
    no_skill = merit({primary: by_id[start].no_skill_estimate(primary)}, primary)
    metric = METRICS[primary]
    perfect = metric.highest if metric.higher_is_better else -metric.lowest
    return select(merits, no_skill, perfect, start), start


def differing_settings(tried: Try, tries: Sequence[Try]) -> dict[str, Any]:
    """A try's settings that vary among its model's tries, and the study's that most tries lack."""
    unlike = [
        (key, other.model == tried.model)
        for other in tries
        if other.settings != tried.settings
        for key in other.settings.keys() | tried.settings.keys()
        if other.settings.get(key) != tried.settings.get(key)
    ]
    of_data = Counter(key for key, _ in unlike if key.startswith(f"studies.{tried.study}.data."))
    varying = {key for key, is_same_model in unlike if is_same_model}
    varying |= {key for key, others in of_data.items() if 2 * others >= len(tries)}
    return {key: tried.settings.get(key) for key in sorted(varying)}


def _most_swept(
    by_id: Mapping[str, Try], differing: Mapping[str, Mapping[str, Any]]
) -> tuple[str, str]:
    """The model and the setting that took the most values, or empty names if none took two."""
    values: dict[tuple[str, str], set[str]] = {}
    for id, settings in differing.items():
        for key, value in settings.items():
            values.setdefault((by_id[id].model, key), set()).add(_spelt(value))
    swept = sorted(pair for pair in values if len(values[pair]) > 1)
    return max(swept, key=lambda pair: len(values[pair]), default=("", ""))


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={_spelt(value)}" for key, value in settings.items())


def _spelt(value: Any) -> str:
    if value is None:
        return "unset"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
