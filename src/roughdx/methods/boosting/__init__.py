"""Gradient-boosted trees on binned values."""
