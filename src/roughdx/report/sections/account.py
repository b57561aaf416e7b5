"""What became of every record."""

TITLE = "Every record and column"
PLACE = 5
NEEDS = "account"
FOLDED = True
