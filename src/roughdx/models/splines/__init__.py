"""Equations with curves: their terms, their fit, and their ONNX graph and formula."""
