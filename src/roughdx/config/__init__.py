"""params.yaml, assembled from the typed sections of the models and the analyses."""
