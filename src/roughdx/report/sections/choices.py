"""What was chosen inside the training folds."""

TITLE = "Tuning choices"
PLACE = 46
NEEDS = "choices"
FOLDED = True
