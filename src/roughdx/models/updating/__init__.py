"""Updating a saved or a published model on new patients."""
