"""Speed against the peers, and growth with the table. Run `python -m benchmarks --help`."""
