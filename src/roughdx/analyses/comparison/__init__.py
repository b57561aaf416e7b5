"""The cross-validated comparison of a study's models."""
