"""Cases, from a table or from a folder of cell images."""
