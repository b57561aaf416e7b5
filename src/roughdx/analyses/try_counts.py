"""Sort a study's tries into those that are pooled with this run's, and those only counted."""

from roughdx.analyses.tries import tries_tables
from roughdx.provenance.external_sets import marked_for_set
from roughdx.provenance.facts import Column, Facts, Table
from roughdx.provenance.tries import Try, distinct

ELSEWHERE = {
    "other_folds": Column(
        "Tries on other folds",
        "count",
        "Tries on the same table with other folds or labels, as after a change of seed. They "
        "cannot be pooled, so the correction does not cover them.",
    ),
    "other_tables": Column(
        "Tries on other tables",
        "count",
        "Tries of this study on another version of its table. The correction does not cover them.",
    ),
    "external": Column(
        "Tries scored on the external set",
        "count",
        "Each look at an external set makes it less of an independent test. Runs that were never "
        "shared with this copy of the study cannot be counted.",
    ),
}
IDS = Column("Tries counted", "text", "The keys of the lines of tries.jsonl that were counted.")


def count_tables(
    study: str, tries: list[Try], run: list[Try], primary: str, sets: dict[str, str] | None = None
) -> list[Table]:
    """The facts about all of a study's `tries`, of which the present run made those in `run`.

    `sets` has the key of each external set. One with a name gets a count of its own.
    """
    if not run:
        return []
    # The ids include twins, so that an audit starts from the same lines.
    ids = " ".join(tried.id for tried in tries)
    tries = distinct(tries, run)
    design, table, outside = run[0].design, run[0].table, set(run[0].external)
    pooled = [tried for tried in tries if tried.design == design]
    on_table = sum(tried.table == table for tried in tries)
    counts = {"other_folds": on_table - len(pooled), "other_tables": len(tries) - on_table}
    if outside:
        counts["external"] = sum(bool(outside.intersection(tried.external)) for tried in tries)
    elsewhere, counted = Table("tries_elsewhere", ELSEWHERE), Table("tries_counted", {"ids": IDS})
    elsewhere.add(f"{study}.tries.elsewhere", counts, ["scores"])
    counted.add(f"{study}.tries.counted", {"ids": ids}, ["scores"])
    tables = [*tries_tables(study, pooled, primary), elsewhere, counted]
    for name, key in (sets or {}).items():
        if name:
            looks = Table("external_tries", ELSEWHERE)
            count = sum(key in tried.external for tried in tries)
            looks.add(f"{study}.external.tries", {"external": count}, ["scores"])
            tables += marked_for_set([looks], name)
    return tables


def counted_ids(facts: Facts) -> set[str]:
    """The ids of the tries that a report counted."""
    return {id for row in facts.named["tries_counted"] for id in row["ids"].value.split()}
