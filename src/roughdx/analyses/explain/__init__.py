"""Why the models predict as they do."""
