"""Each model against what the clinic uses now."""

TITLE = "Against the reference"
PLACE = 15
NEEDS = "gains"
