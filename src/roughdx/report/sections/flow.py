"""From the file to the analysis, and whether that is enough."""

TITLE = "Flow and sample size"
PLACE = 2
NEEDS = "sample_size"
