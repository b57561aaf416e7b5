"""From a model's settings to its estimator, its saved file and its predictions."""
