"""What a category's levels are called outside the table. They can be the names of people."""

from roughdx import privacy
from roughdx.data.tables.cases import Cases


def common_levels(cases: Cases) -> dict[str, dict[int, str]]:
    """For each category, the levels that enough patients have, by their number from 1."""
    by_feature = {}
    for column in cases.categorical:
        kept = privacy.common_levels(cases.X[:, column], cases.groups).tolist()
        levels = cases.levels[column] or []
        by_feature[cases.features[column]] = {code + 1: levels[code] for code in kept}
    return by_feature


class LevelNames:
    """Names the levels of categories in facts.

    Facts are committed to git, so a level that may not be named there is called by its number.
    """

    def __init__(self, cases: Cases, shown: bool):
        self.common, self.shown = common_levels(cases), shown

    def cells(self, attribute: str, code: float) -> dict[str, str | int]:
        name = self.common[attribute].get(number := int(code) + 1)
        named = name and privacy.may_name_in_git(name, self.shown)
        return {"level": name if name and named else f"level {number}", "code": number}
