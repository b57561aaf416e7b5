"""The models within each subgroup."""

TITLE = "Subgroups"
PLACE = 70
NEEDS = "leader"
ANCHOR = "subgroup_sizes"
