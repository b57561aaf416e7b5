"""The yes-or-no outcomes that a leak could give away."""

from dataclasses import replace

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import CENSORED, COMPETING, EVENT


def outcome_views(cases: Cases) -> list[tuple[Cases, int]]:
    """The cases under each label to check, each with its number of independent patients.

    Without follow-up that is the label itself. With it, the first is the event by the horizon,
    among those for whom that is known. The others are how follow-up ended, at whatever time.
    """
    patients = int(cases.groups.max()) + 1
    if not (follow_up := cases.follow_up):
        return [(cases, patients)]
    plain, known, status = replace(cases, follow_up=None), follow_up.known, follow_up.status
    rows = {key: getattr(cases, key)[known] for key in ("X", "y", "groups", "rows")}
    views = [(replace(plain, **rows), len(np.unique(rows["groups"])))]
    endings = [status == EVENT]
    if (status == COMPETING).any():
        endings += [status != CENSORED, status == COMPETING]
    varied = (ended for ended in endings if not ended.all())
    return views + [(replace(plain, y=ended.astype(np.int64)), patients) for ended in varied]
