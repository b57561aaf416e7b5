"""Accuracy against the number of training cases."""
