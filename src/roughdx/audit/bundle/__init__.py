"""A run in one file, for an auditor who has nothing else."""
