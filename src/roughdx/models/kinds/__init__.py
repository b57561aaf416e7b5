"""One module for each kind of model: its settings, estimator, cost, limits and ONNX graph."""
