"""A study's networks against one of them, by accuracy, size and work."""
