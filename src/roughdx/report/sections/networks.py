"""Networks by accuracy, size and work."""

TITLE = "Networks compared"
PLACE = 140
NEEDS = "networks"
FOLDED = True
