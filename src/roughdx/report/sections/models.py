"""Each model in a line."""

TITLE = "What the models are"
PLACE = 12
NEEDS = "models"
