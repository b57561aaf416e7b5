"""One folder or module for each topic of a study, from its settings to its facts."""
