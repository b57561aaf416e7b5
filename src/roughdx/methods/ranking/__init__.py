"""Ranked principal components, and the classifiers that are grown on them."""
