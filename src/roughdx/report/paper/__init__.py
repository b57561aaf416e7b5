"""A draft for a journal, written from the facts."""
