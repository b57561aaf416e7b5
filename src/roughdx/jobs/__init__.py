"""What the rules and their scripts need to run: paths, resources, workers and progress."""
