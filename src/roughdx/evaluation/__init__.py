"""Splits, fitting and statistics. Estimators arrive here already built."""
