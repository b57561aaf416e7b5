"""The calibrated trainer: robust inputs, a proper loss, and a penalty chosen in inner folds."""
