"""For whom the models fail: in subgroups of the cases, and at a site that they never saw."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.special import expit, logit, ndtri

from roughdx.analyses.clinical_use.calibration import BY_PATIENT, LINE
from roughdx.analyses.cohort.group_sizes import GroupSize, group_sizes
from roughdx.analyses.comparison.performance import MODEL, ends, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import Subgroups, is_scorable
from roughdx.evaluation.comparison import ALPHA
from roughdx.evaluation.influence import STATISTICS, Figure, figures
from roughdx.evaluation.meta_analysis import FEWEST_SITES, pooled
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import within
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import has_threshold
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

NAMES = {"column": Column("Column", "name"), "group": Column("Group", "name")}
SIZES = NAMES | {
    "cases": Column(
        "Cases",
        "count",
        "Cases whose {column} is {group}. A count of very few patients is hidden, and so is one "
        "that would give it away.",
    ),
}
IN_GROUP = (
    "Among the cases whose {column} is {group}, with calls made as `predict` makes them. With more "
    "than two classes, the mean over classes."
)
IN_GROUP_AT_HORIZON = (
    "At the horizon, among the cases whose {column} is {group}, with calls made as `predict` makes "
    "them. It is weighted for censoring, by weights that are estimated within the group."
)
POOLED = "By random effects over {sites} sites, with DerSimonian and Laird's variance between them."
PREDICTED = "It is a prediction interval, which adds the spread between sites."


def _score_columns(cases: Cases) -> dict[str, Column]:
    columns = {"model": MODEL, **NAMES, "cases": SIZES["cases"]}
    columns["rounded"] = Column(
        "Rounded", "text", "In full, the group's figures would give away a count of few patients."
    )
    columns["worse"] = Column(
        "Clearly worse in",
        "text",
        "The AUC or, at a threshold, the sensitivity is lower than among all the other cases, "
        f"one-sided at {ALPHA} with Bonferroni's allowance for the number of groups.",
    )
    in_group = IN_GROUP if cases.follow_up is None else IN_GROUP_AT_HORIZON
    for name in STATISTICS:
        statistic = LINE.get(name) or METRICS[name]
        columns |= with_ends(name, Column(statistic.label, statistic.style, in_group), BY_PATIENT)
    return columns


def _spread_columns() -> dict[str, Column]:
    columns = {"model": MODEL, "sites": Column("Sites", "count")}
    for name, label, style in (("auc", "AUC", "number"), ("intercept", "Intercept", "ratio")):
        mean, new = (Column(label + where, style, POOLED) for where in (", mean", " at a new site"))
        columns |= with_ends(name, mean, "Hartung and Knapp's.")
        columns |= with_ends(f"next_{name}", new, PREDICTED)
    return columns


def size_table(
    study: str, kind: str, columns: list[Subgroups], cases: Cases, scored: list[list[int]]
) -> Table:
    """Tabulate the size of each group, and whether it is scored.

    `kind` is "subgroup" or "site". `scored` has, for each column, the codes of its scored groups.
    """
    needs = Subgroups.needs(cases.follow_up is not None)
    scoring = Column("Scored", "text", f"A group is scored from {needs}.")
    table = Table(f"{kind}_sizes", SIZES | {"scored": scoring})
    for place, (groups, codes) in enumerate(zip(columns, scored, strict=True), 1):
        for code, size in enumerate(group_sizes(groups, cases)):
            cells = size.cells() | {"scored": "yes" if code in codes else "no"}
            table.add(f"{study}.data.{kind}.{place}.{code + 1}", cells, ["groups"])
    return table


def subgroup_table(
    study: str, columns: list[Subgroups], cases: Cases, predictions: Mapping[str, Predictions]
) -> Table:
    table = Table("subgroups", _score_columns(cases))
    tests = sum(len(groups.scored(cases)) for groups in columns)
    for place, groups in enumerate(columns, 1):
        sizes = group_sizes(groups, cases)
        for code in groups.scored(cases):
            inside = pl.col("row").is_in(cases.rows[groups.codes == code].tolist())
            for model in (name for name in predictions if name != NO_SKILL):
                statistics = _figures(predictions[model], inside, cases)
                id = f"{study}.{model}.subgroup.{place}.{code + 1}"
                others = Predictions(predictions[model].frame.filter(~inside))
                with_calls = has_threshold(predictions[model]) and not sizes[code].is_rounded
                worse = _worse_in(statistics, others, cases, with_calls, tests)
                _add(table, id, model, sizes[code], statistics, worse)
    return table


def is_clearly_below(group: Figure, others: Figure, tests: int) -> bool:
    """Test whether a group's figure is below that of other patients, allowing for `tests` tests.

    Each standard error is recovered from the figure's interval.
    """
    error = np.hypot(group.high - group.value, others.value - others.low) / ndtri(1 - ALPHA / 2)
    return bool(others.value - group.value > ndtri(1 - ALPHA / tests) * error)


def _worse_in(
    statistics: dict[str, Figure], others: Predictions, cases: Cases, with_calls: bool, tests: int
) -> str | None:
    """Name the metric in which a group does clearly worse than the other cases, if any.

    Only this verdict is published, since the others' figures could describe a small group.
    """
    if not is_scorable(cases, cases.positions(others.frame["row"].unique().to_numpy()), 1):
        return None
    labels = {"auc": "AUC"} | ({"sensitivity": "sensitivity"} if with_calls else {})
    rest = figures(within(others, cases), cases, labels)
    worse = (name for name in labels if is_clearly_below(statistics[name], rest[name], tests))
    return next(map(labels.get, worse), None)


def site_tables(
    study: str, sites: Subgroups, cases: Cases, predictions: Mapping[str, Predictions]
) -> list[Table]:
    """Score the models at each site that was left out, and pool the sites.

    In `predictions`, the column `repeat` holds the number of the site.
    """
    table, spread = Table("sites", _score_columns(cases)), Table("site_spread", _spread_columns())
    sizes = group_sizes(sites, cases)
    for model, held_out in predictions.items():
        codes = held_out.frame["repeat"].unique().sort() - 1
        by_site = [_figures(held_out, pl.col("repeat") == code + 1, cases) for code in codes]
        for code, statistics in zip(codes, by_site, strict=True):
            others = Predictions(held_out.frame.filter(pl.col("repeat") != code + 1))
            with_calls = has_threshold(held_out) and not sizes[code].is_rounded
            worse = None
            if model != NO_SKILL:
                worse = _worse_in(statistics, others, cases, with_calls, len(codes))
            _add(table, f"{study}.{model}.site.1.{code + 1}", model, sizes[code], statistics, worse)
        if len(by_site) >= FEWEST_SITES:
            cells = {"model": model, "sites": len(by_site)}
            for name in (
                statistic for statistic in ("auc", "intercept") if statistic in by_site[0]
            ):
                cells |= _spread(name, by_site)
            spread.add(f"{study}.{model}.site.spread", cells, [f"model/{model}", "groups"])
    return [size_table(study, "site", [sites], cases, [codes.to_list()]), table, spread]


def _figures(predictions: Predictions, inside: pl.Expr, cases: Cases) -> dict[str, Figure]:
    part = within(Predictions(predictions.frame.filter(inside)), cases)
    # One class's excess is another's lack, so a mean of intercepts would say nothing.
    scored = part.arrays.scored
    names = [name for name in STATISTICS if name != "intercept" or len(scored) == 1]
    return figures(part, cases, names, scored)


def _add(
    table: Table,
    id: str,
    model: str,
    size: GroupSize,
    statistics: dict[str, Figure],
    worse: str | None,
) -> None:
    cells: dict[str, float] = {}
    for name, figure in statistics.items():
        cells |= {name: figure.value} | ends(name, figure.low, figure.high)
    table.add(
        id, {"model": model, "worse": worse} | size.cells(cells), [f"model/{model}", "groups"]
    )


def _spread(name: str, by_site: list[dict[str, Figure]]) -> dict[str, float]:
    """Pool one statistic over the sites by random effects.

    An AUC is pooled as log odds. A perfect one has none, so it is kept just inside the scale.
    """
    value, low, high = np.array([list(vars(site[name]).values()) for site in by_site]).T
    to_scale = expit if name == "auc" else np.asarray
    if name == "auc":
        margin = (high - low) / 20
        value, low, high = (logit(auc.clip(margin, 1 - margin)) for auc in (value, low, high))
    meta_analysis = pooled(value, (np.maximum(high - value, value - low) / ndtri(ALPHA / 2)) ** 2)
    cells = dict.fromkeys((name, f"next_{name}"), float(to_scale(meta_analysis.mean)))
    return (
        cells
        | ends(name, *to_scale(meta_analysis.ends))
        | ends(f"next_{name}", *to_scale(meta_analysis.next_ends))
    )
