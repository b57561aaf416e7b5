"""The earlier tries that a run's count depends on, in a form that the run itself does not change.

A run adds its own tries to those known. Were these in its key, repeating it would rerun jobs.
"""

from typing import Any

from roughdx.analyses.study import Study
from roughdx.provenance.keys import RESULTS
from roughdx.provenance.known_tries import Known, gather, read_tries
from roughdx.provenance.records import write_whole
from roughdx.provenance.tries import (
    NO_SKILL,
    Try,
    as_text,
    external_key,
    next_number,
    tried_settings,
    try_id,
)

PLANNED = RESULTS / ".planned-tries.jsonl"


def known_to_run(is_main_process: bool, executes: bool) -> Known:
    """The tries known when the run began. A cluster's job reads those that its run planned with."""
    if not is_main_process:
        return Known(read_tries(PLANNED))
    known = gather()
    if executes:
        write_whole(PLANNED, as_text(known.tries))
    return known


def earlier_tries(
    study: Study, sources: dict[str, dict[str, str]], known: list[Try]
) -> dict[str, Any]:
    """The study's `others`, as text, and the `history` of each try that this run makes.

    A history is the try's number, and the external sets before this run's that it was scored on.
    """
    others = {tried.id: tried for tried in known if tried.study == study.name}
    shared = study.reading().keys | study.design("cv").keys
    outside = [external_key(study.name, study.keys, sources, name) for name in study.externals]
    history = {}
    for name, model in study.models.items():
        if name != NO_SKILL:
            settings = tried_settings(shared | study.training(model, True).keys)
            id = try_id(study.name, name, sources["table"]["sha256"][:16], settings)
            earlier = others.pop(id, None)
            history[id] = (
                earlier.first if earlier else next_number(known, study.name),
                [key for key in (earlier.external if earlier else ()) if key not in outside],
            )
    return {"others": as_text(others.values()).decode(), "history": history}
