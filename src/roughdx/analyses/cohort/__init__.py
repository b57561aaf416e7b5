"""What the cases are, and what became of every record."""
