"""A bedside point score."""
