"""Feed-forward networks as scikit-learn estimators, over compiled kernels."""
