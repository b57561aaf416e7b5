"""Thresholds and predictive values."""

TITLE = "Threshold"
PLACE = 42
NEEDS = "leader"
ANCHOR = "demand"
