"""Turn results into facts, each with its definition and its lineage."""
