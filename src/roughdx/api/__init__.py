"""Run a study, open its results and predict from Python, as the commands do from a shell."""
