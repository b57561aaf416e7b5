"""The recommended model's Brier skill beside that of `auto`, on public clinical tables.

uv run --group benchmarks python -m benchmarks.recommendation

The models, folds and repeats are those that `roughdx init` writes for each table.
"""

import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path

from benchmarks.clinical import mean_with_interval, read  # isort: skip  # It limits the threads.

import numpy as np
import polars as pl
from ruamel.yaml import YAML

from benchmarks import clinical_tables
from benchmarks.printing import print_table
from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.analyses.comparison.choice import choice_tables
from roughdx.analyses.study import Study
from roughdx.cli.starter.params import own_params
from roughdx.config.params import check_params
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.fitting import fit_split, predict_split
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import draw, each_split
from roughdx.provenance.facts import Facts, Table

STUDY = "study"


def initial_study(cases: Cases) -> Study:
    text = own_params(STUDY, {"path": "", "label": "y"}, cases)
    return check_params(YAML(typ="safe").load(text)).study(STUDY)


def cross_validate(study: Study, cases: Cases, repeats: int | None) -> dict[str, Predictions]:
    design = study.design("cv").value
    splits = list(
        each_split(draw(cases, replace(design, repeats=repeats or design.repeats)), cases)
    )
    predictions = {}
    for name, model in study.models.items():
        training = study.training(model).value
        lines = [
            predict_split(fit_split(training.build(cases, split.name), cases, split), cases, split)
            for split in splits
        ]
        predictions[name] = Predictions(pl.concat(lines))
    return predictions


def as_facts(tables: list[Table]) -> Facts:
    return Facts({"benchmark": [asdict(table) for table in tables]})


def decide(
    study: Study, cases: Cases, predictions: dict[str, Predictions]
) -> tuple[str | None, dict[str, float]]:
    """Return the recommended model, and each model's skill in points, as a run would."""
    estimated = {name: estimates(held_out, cases) for name, held_out in predictions.items()}
    calibration = as_facts(calibration_tables(STUDY, cases, predictions)).table(
        STUDY, "calibration"
    )
    facts = as_facts(
        choice_tables(STUDY, estimated, "brier", study.models, len(cases.features), [], calibration)
    )
    skills = {row.get("model"): 100 * row.get("skill") for row in facts.table(STUDY, "standing")}
    return facts.table(STUDY, "leader")[0].get("recommended"), skills


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", default=["development"], help="as in `clinical`")
    parser.add_argument("--repeats", type=int, help="in place of those that `init` writes")
    parser.add_argument("--cache", type=Path, default=Path(".benchmark_cache"))
    options = parser.parse_args()
    options.cache.mkdir(exist_ok=True)
    rows, pairs = [], []
    for table in (
        name for given in options.tables for name in clinical_tables.SETS.get(given, [given])
    ):
        cases = read(table, options.cache)
        study = initial_study(cases)
        model, skills = decide(study, cases, cross_validate(study, cases, options.repeats))
        chosen = [f"`{model}`", f"{skills[model]:.1f}"] if model else ["None", ""]
        rows.append([Path(table).stem, *chosen, f"{skills['auto']:.1f}"])
        pairs += [(skills[model], skills["auto"])] if model else []
        print(*rows[-1], file=sys.stderr, flush=True)
    print_table("On each table", ["Table", "Recommended", "Its skill", "Skill of `auto`"], rows)
    if pairs:
        recommended, auto = np.transpose(pairs)
        means = [f"{recommended.mean():.1f}", f"{auto.mean():.1f}"]
        print_table(
            "Where a model is recommended",
            ["Tables", "Its mean skill", "That of `auto`", "Difference"],
            [[len(pairs), *means, mean_with_interval(recommended - auto)]],
        )


if __name__ == "__main__":
    main()
