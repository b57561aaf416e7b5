"""Check published numbers against their sources. Nothing here changes a file of the study."""
