"""What each step of a run did, in plain sentences with its counts."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from roughdx.provenance.facts import display
from roughdx.provenance.ledger import Ledger

_STUDIED = "The study has {account.cases:case} and {account.features:attribute}."
_PREDICTED = "They are of {cv_design.cases:case}, in {cv_design.repeats:repeat}."
_TUNED = "Any tuning and any threshold used {inner_folds:inner fold} of the training rows."
_CLINICAL_USE = ("Worked out calibration, net benefit and any thresholds for {models:model}.",)

# By rule, or by rule and scheme of splits. `{table.column}` is a cell of the step's own facts or
# of the nearest step that it was made from, and `:noun` counts that noun. A sentence is left out
# if a count in it is zero or was not recorded.
SENTENCES: dict[str, tuple[str, ...]] = {
    "clean": (
        "Read the table {file}, which has {account.records:record}.",
        "Set aside {account.unlabelled:record} with no label.",
        "Kept {account.external:record} apart for the external test.",
        _STUDIED,
        "Kept {account.incomplete:case} with a missing cell.",
    ),
    "measure_cells": (
        "Measured the cells in {file}, which has {account.records:image}.",
        "Set aside {account.failed:image} that could not be measured.",
        _STUDIED,
    ),
    "read_dictionary": (
        "Read the labels, units, levels and possible ranges of the columns from the dictionary.",
    ),
    "read_groups": ("Read from the table which subgroups or site each case belongs to.",),
    "read_external": (
        "Read {external_account.cases:external case}, and checked them for overlap with the study.",
        "Set aside {external_account.unlabelled:record} with no label.",
    ),
    "split/cv": (
        "Divided {cv_design.cases:case} into {cv_design.folds:fold}, for "
        "{cv_design.repeats:repeat} of cross-validation. All models share these folds.",
        "{grouping.text}",
    ),
    "split/holdout": (
        "Drew {holdout_design.repeats:random hold-out split}. The first tests "
        "{holdout_design.tested} of {holdout_design.cases:case}.",
    ),
    "split/site": ("Divided the cases by site, so that each site can be left out in turn.",),
    "select_reduct": (
        "Chose attributes by rough sets, from the training rows of each split alone.",
        "There were {account.features:attribute} to choose from.",
    ),
    "select_inner_reducts": (
        "Chose attributes by rough sets, from the training rows of each inner fold alone.",
    ),
    "train/cv": (
        "Trained {model} once for each of {cv_design.folds:fold} in {cv_design.repeats:repeat}, "
        "and each time predicted the fold that it had not seen.",
        _TUNED,
        "Then fitted its final model on all {account.cases:case}.",
    ),
    "train/holdout": (
        "Trained {model} on each of {holdout_design.repeats:hold-out split}, and predicted the "
        "cases that were held out.",
        _TUNED,
    ),
    "train/site": (
        "Trained {model} without each site in turn, and predicted the site that was left out.",
        _TUNED,
    ),
    "score_model": ("Set the held-out predictions of {model} against the true labels.", _PREDICTED),
    "score_cv": ("Compared the held-out scores of {models:model}.", _PREDICTED),
    "score_clinical_use": _CLINICAL_USE,
    "score_use": _CLINICAL_USE,
    "score_gains": ("Compared each model with {gains.reference}, on the same held-out cases.",),
    "score_holdout": ("Scored {models:model} on {holdout_design.repeats:hold-out split}.",),
    "score_subgroups": ("Scored the held-out predictions of {models:model} in each subgroup.",),
    "score_sites": ("Scored {models:model} at each site that was left out of training.",),
    "predict_external": (
        "Predicted {external_account.cases:external case} with the final model of {model}.",
    ),
    "score_external": ("Scored {models:model} on {external_account.cases:external case}.",),
    "score_external_gains": (
        "Compared each model with the reference, on {external_account.cases:external case}.",
    ),
    "name_study": ("Stated the title of the study, and the column of its outcome.",),
    "describe_cohort": ("Described {account.cases:case} by outcome, and hid small counts.",),
    "describe_follow_up": (
        "Counted how follow-up ended, and estimated its median and the risk by the horizon.",
    ),
    "size_study": (
        "Set the study's {sample_size.patients:patient} against the {sample_size.needed} that "
        "Riley's criteria ask for.",
    ),
    "explain_models": (
        "Gathered what {models:model} relied on, and wrote out any equations and score cards.",
    ),
    "count_attributes": (
        "Added attributes one at a time within each training fold, and scored each number of them "
        "on held-out cases.",
    ),
    "explain_reduct": (
        "Reduced the whole table by rough sets, to {whole_reduct.size} of "
        "{account.features:attribute}. No score depends on this.",
    ),
    "explain_rules": (
        "Induced {rule_counts.induced:rule} for {model} from the whole table, rounded, and kept "
        "{rule_counts.kept}. No score depends on them.",
    ),
    "compare_networks": ("Compared {models:network} by accuracy, weights and work.",),
    "compare_trainers": ("Trained {model} with each trainer, on the folds of the first repeat.",),
    "learning_curve": (
        "Trained {model} on growing samples from a pool of {learning.pool:case}, and tested it on "
        "{learning.test:other}.",
    ),
    "rank_components": (
        "Ranked and chose principal components for {model}, within each training fold.",
    ),
    "score_ranking": ("Compared the rankings of principal components by held-out accuracy.",),
    "count_tries": (
        "Counted the settings that were tried on this table, from reports/tries.jsonl and this "
        "run, and corrected the best for having been picked.",
    ),
    "decide": (
        "Stated which model to use, if any, with its calls and the cautions about it, from the "
        "study's other results.",
    ),
    "judge_claims": ("Set each published claim against the study's results, by a fixed rule.",),
    "write_methods": ("Wrote the methods from the records of the steps that ran.",),
}
_SCHEMES = ("cv", "holdout", "site")


def narrate(ledger: Ledger, step: str) -> str:
    """What a step did. One that this release cannot describe is told by its name and inputs."""
    _, rule, name = step.split("/", 2)
    family = "train" if rule.startswith("train_") else rule
    sentences = SENTENCES.get(f"{family}/{name.partition('.')[0]}") or SENTENCES.get(family, ())
    fields, narrative = _Fields(ledger, step), []
    for sentence in sentences:
        with suppress(KeyError):
            narrative.append(sentence.format_map(fields))
    if narrative:
        return " ".join(narrative)
    earlier = len(set(ledger.steps[step]["inputs"].values()))
    made_from = f" on the results of {_Count(earlier):earlier step}" if earlier else ""
    return f"Ran the step “{rule.replace('_', ' ')}”{made_from}."


@dataclass(frozen=True)
class _Count:
    """A count that formats itself with a noun, in the singular or the plural.

    >>> f"{_Count(1):case}, {_Count(1200):case}, {_Count(3)}"
    '1 case, 1,200 cases, 3'
    """

    value: int | str

    def __format__(self, noun: str) -> str:
        if not self.value:
            raise KeyError(noun)
        plural = "s" if noun and self.value != 1 else ""
        return f"{display(self.value, 'count')} {noun}".strip() + plural


@dataclass(frozen=True)
class _Cells:
    """The first row of a table of facts, with its cells as attributes."""

    table: dict[str, Any]

    def __getattr__(self, column: str) -> _Count | str:
        value = self.table["rows"][0]["cells"][column]
        style = self.table["columns"][column]["style"]
        return _Count(value) if style == "count" else display(value, style)


@dataclass(frozen=True)
class _Fields:
    """What the sentences of one step may quote. Whatever it lacks raises a KeyError."""

    ledger: Ledger
    step: str

    def __getitem__(self, field: str) -> _Cells | _Count | str:
        saved = self.ledger.steps[self.step]
        if field == "file":
            return ", ".join(raw["path"] for raw in saved["sources"].values())
        if field == "model":
            *first, last = self.step.split("/", 2)[2].split(".")
            return display(first[0] if first and first[0] not in _SCHEMES else last, "model")
        if field == "models":
            # The model with no skill is only a yardstick, which the report does not count either.
            names = {role.partition("/")[2] for role in saved["inputs"]} - {"", "no_skill"}
            return _Count(len(names))
        if field == "inner_folds":
            return _Count(saved["params"]["tuning.folds"])
        return self._nearest(field)

    def _nearest(self, name: str) -> _Cells:
        waiting = [self.step]
        for step in waiting:
            for table in self.ledger.tables.get(step, ()):
                if table["name"] == name and table["rows"]:
                    return _Cells(table)
            inputs = self.ledger.steps[step]["inputs"].values()
            waiting += [earlier for earlier in dict.fromkeys(inputs) if earlier not in waiting]
        raise KeyError(name)
