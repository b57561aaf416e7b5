"""What a paper needs."""

TITLE = "Methods, draft and bundle"
PLACE = 200
NEEDS = "methods"
