"""The simple models, for a clinic that has no Python."""
