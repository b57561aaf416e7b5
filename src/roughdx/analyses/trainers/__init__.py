"""Every trainer, with and without the GA start."""
