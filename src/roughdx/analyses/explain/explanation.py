"""Why a study's models predict as they do: importances, effects and formulas."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.explain.dominance import dominance_table
from roughdx.analyses.explain.effects import LEADING, effect_table
from roughdx.analyses.explain.formulas import FormulaTables
from roughdx.analyses.explain.importance import importance_tables, importances
from roughdx.analyses.explain.updates import update_table
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimates
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.permutation_importance import LOSSES
from roughdx.models.final import final_risks
from roughdx.models.formula import FORMULA
from roughdx.models.saved import SUFFIX
from roughdx.models.training import Training
from roughdx.models.updating.settings import Updated
from roughdx.provenance.facts import Row, Table
from roughdx.provenance.records import MODELS, read_json


@dataclass(frozen=True)
class FinalModel:
    """A model that was fitted on all the cases. `folder` is the result of its training."""

    study: str
    training: Training
    folder: Path

    def losses(self) -> Any:
        return read_json(self.folder / LOSSES)

    def formula(self) -> dict[str, Any] | None:
        return read_json(self.folder / FORMULA) if (self.folder / FORMULA).exists() else None

    def risks(self, cases: Cases) -> Callable[[np.ndarray], np.ndarray]:
        file = self.folder / MODELS / self.study / f"{self.training.model.name}{SUFFIX}"
        return final_risks(file, self.training, cases)


def explanation_tables(
    study: str,
    cases: Cases,
    models: Mapping[str, FinalModel],
    choice: Row,
    estimated: Estimates,
    primary: str,
    show_levels: bool,
) -> list[Table]:
    """Return the tables of importances, effects, formulas and dominant attributes.

    Effects are computed only for the recommended and the leading model, which `choice` names.
    """
    names, leader = LevelNames(cases, show_levels), choice["model"].value
    featured = choice.get("recommended") or leader
    losses = {name: model.losses() for name, model in models.items()}
    ranked = importances(losses[featured], primary).items()
    leading = [
        column for column, lost in ranked if column < len(cases.features) and lost.value > 0
    ][:LEADING]
    drawn = dict.fromkeys([featured, leader] if outcome_of(cases).is_binary else [featured])
    risks = {name: models[name].risks(cases) for name in drawn}
    formulas = FormulaTables(study, cases, names)
    for name, model in models.items():
        if formula := model.formula():
            formulas.add(name, formula)
            if formula["risks"] and name != leader:
                formulas.add_cost(name, leader, estimated)
    # That a model rests on one column is no news if it was given only that one.
    free_losses = {
        name: losses[name]
        for name, model in models.items()
        if len(model.training.model.scope.columns or cases.features) > 1
    }
    briers = {name: scores["brier"].value for name, scores in estimated.items()}
    updates = {
        name: (settings, *(read_json(model.folder / file) for file in ("notes.json", "final.json")))
        for name, model in models.items()
        for settings in model.training.model.grid.get(Updated, ())
    }
    return [
        *([update_table(study, updates)] if updates else []),
        *importance_tables(study, cases, losses, primary),
        effect_table(study, cases, risks, leading, names),
        *formulas.tables.values(),
        dominance_table(study, cases.features, free_losses, briers),
    ]
