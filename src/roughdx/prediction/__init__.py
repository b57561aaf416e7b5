"""Predict with the models that a run has published, for the command and for Python alike."""
