"""What a category's levels are called outside the table. They can be the names of people."""

import re

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.models.preparation import rare_levels

# These name nobody.
PLAIN = {"yes", "no", "y", "n", "true", "false", "t", "f", "m", "male", "female", "man", "woman"}
PLAIN |= {"positive", "negative", "present", "absent", "normal", "abnormal", "left", "right"}
PLAIN |= {"none", "low", "medium", "high", "mild", "moderate", "severe", *"0123456789"}
_CODE = re.compile(r"^\d[ _.:=-]+")  # As in "1_yes".


def common_levels(cases: Cases) -> dict[str, dict[int, str]]:
    """For each category, the levels that enough patients have, by their number from 1."""
    found = {}
    for column in cases.categorical:
        codes, levels = cases.X[:, column], cases.levels[column] or []
        kept = np.setdiff1d(codes[~np.isnan(codes)], rare_levels(codes, cases.groups)).astype(int)
        found[cases.features[column]] = {code + 1: levels[code] for code in kept.tolist()}
    return found


class LevelNames:
    """For facts, which reach git. A level goes by its number unless its name is a plain word."""

    def __init__(self, cases: Cases, shown: bool):
        self.common, self.shown = common_levels(cases), shown

    def cells(self, attribute: str, code: float) -> dict[str, str | int]:
        name = self.common[attribute].get(number := int(code) + 1)
        named = name is not None and (self.shown or _CODE.sub("", name.lower()) in PLAIN)
        return {"level": name if name and named else f"level {number}", "code": number}
