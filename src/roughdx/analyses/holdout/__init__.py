"""Single random splits, as many papers use, beside the cross-validation."""
