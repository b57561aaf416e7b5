"""A random forest of fully grown trees."""
