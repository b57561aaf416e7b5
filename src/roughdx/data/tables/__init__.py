"""Read and clean a table, keeping source row numbers."""
