"""What only a study with follow-up has: a horizon, censoring, and incidence over time."""
