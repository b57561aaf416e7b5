"""The decision that every output shows: which model to use, its calls, and what to distrust."""
