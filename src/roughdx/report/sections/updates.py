"""How far each earlier model was changed for these patients."""

TITLE = "The update"
PLACE = 18
NEEDS = "updates"
