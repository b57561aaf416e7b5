"""The methods as scikit-learn estimators. They read and write no file."""
