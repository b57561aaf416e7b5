"""An ONNX graph in double precision, written with Python's own operators."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

INPUT = "cases"
_DOMAINS = {"": 19, "ai.onnx.ml": 5}


class Graph:
    def __init__(self, columns: int):
        self.columns, self.nodes, self.constants = columns, list[Any](), list[Any]()
        self.input = Value(self, INPUT)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """An input that is not a `Value` becomes a constant: an integer, a truth or a double."""
        names = [
            (operand if isinstance(operand, Value) else self._constant(operand)).name
            for operand in inputs
        ]
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return Value(self, output)

    def _constant(self, content: Any) -> Value:
        array = np.asarray(content)
        array = array.astype({"b": bool, "i": np.int64, "u": np.int64}.get(array.dtype.kind, float))
        self.constants.append(numpy_helper.from_array(array, name := f"c{len(self.constants)}"))
        return Value(self, name)

    def finish(self, probabilities: Value, predicted: Value, classes: int) -> ModelProto:
        outputs: dict[str, tuple[Value, int, list[str | int]]] = {
            "probabilities": (probabilities, TensorProto.DOUBLE, ["rows", classes]),
            "predicted": (predicted, TensorProto.INT64, ["rows"]),
        }
        ends = [
            helper.make_node("Identity", [output[0].name], [name])
            for name, output in outputs.items()
        ]
        graph = helper.make_graph(
            self.nodes + ends,
            "diagnosis",
            [helper.make_tensor_value_info(INPUT, TensorProto.DOUBLE, ["rows", self.columns])],
            [helper.make_tensor_value_info(name, *output[1:]) for name, output in outputs.items()],
            self.constants,
        )
        used = {"", *(node.domain for node in self.nodes)}
        sets = [helper.make_opsetid(name, _DOMAINS[name]) for name in sorted(used)]
        return helper.make_model(graph, opset_imports=sets, ir_version=10, producer_name="roughdx")


def _operator(name: str, reflected: bool = False) -> Any:
    def apply(self: Value, other: Any) -> Value:
        other = other if isinstance(other, Value) else np.asarray(other, dtype=float)
        return self.graph.add(name, *((other, self) if reflected else (self, other)))

    return apply


class Value:
    """A tensor of the graph. Its first axis is the rows."""

    __array_ufunc__ = None  # So that `array * value` comes here.
    __add__, __radd__ = _operator("Add"), _operator("Add", reflected=True)
    __sub__, __rsub__ = _operator("Sub"), _operator("Sub", reflected=True)
    __mul__, __rmul__ = _operator("Mul"), _operator("Mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("Div"), _operator("Div", reflected=True)
    __gt__, __ge__ = _operator("Greater"), _operator("GreaterOrEqual")
    __matmul__, equals = _operator("MatMul"), _operator("Equal")
    at_most, at_least = _operator("Min"), _operator("Max")

    def __init__(self, graph: Graph, name: str):
        self.graph, self.name = graph, name

    def apply(self, operator: str, *others: Any, **attributes: Any) -> Value:
        return self.graph.add(operator, self, *others, **attributes)

    def columns(self, places: Any) -> Value:
        at = np.asarray(places, dtype=np.int64)
        if at.ndim == 1 and len(at) and (np.diff(at) == 1).all():  # Many times faster.
            return self.apply("Slice", at[:1], at[-1:] + 1, [1])
        return self.apply("Gather", at, axis=1)

    def beside(self, *others: Value) -> Value:
        return self.apply("Concat", *others, axis=1)

    def sum(self, axis: int = 1, keep: bool = True) -> Value:
        return self.apply("ReduceSum", [axis], keepdims=int(keep))

    def expanded(self, axis: int) -> Value:
        return self.apply("Unsqueeze", [axis])

    def as_double(self) -> Value:
        return self.apply("Cast", to=TensorProto.DOUBLE)

    def as_index(self) -> Value:
        return self.apply("Cast", to=TensorProto.INT64)

    def rounded_to_single(self) -> Value:
        return self.apply("Cast", to=TensorProto.FLOAT).as_double()

    def where(self, condition: Value, otherwise: Any) -> Value:
        """Keep this value where the condition holds, and take the alternative elsewhere."""
        return condition.apply("Where", self, otherwise)

    def filled(self, otherwise: Any) -> Value:
        """Replace each NaN by `otherwise`."""
        return self.apply("IsNaN").apply("Where", otherwise, self)

    def logistic(self) -> Value:
        return 1 / (1 + (self * -1).at_most(300).apply("Exp"))

    def softmax(self) -> Value:
        return (self - self.apply("ReduceMax", [1])).apply("Exp").shares()

    def from_log_odds(self, outputs: int) -> Value:
        """Turn log odds into probabilities. Two classes share one output, that of the second."""
        return ((self * 0).beside(self) if outputs == 1 else self).softmax()

    def shares(self) -> Value:
        return self / self.sum()

    def probabilities(self, outputs: int) -> Value:
        """Turn logistic outputs into probabilities. Two classes share one output."""
        return (1 - self).beside(self) if outputs == 1 else self.shares()

    def platt(self, sigmoids: np.ndarray) -> Value:
        """From scores to probabilities, as `methods.numerics.platt` does."""
        logits = self * sigmoids[:, 0] + sigmoids[:, 1]
        return ((logits * -1).beside(logits) if len(sigmoids) == 1 else logits).logistic().shares()

    def trees(self, trees: Iterable[tuple[int, Sequence[np.ndarray]]], outputs: int) -> Value:
        """The sum of trees, each of which adds to one output.

        A tree is its nodes' columns, cuts, left and right children, values, and whether each is a
        leaf. A value at or below the cut goes left.
        """
        parts: dict[str, list[np.ndarray]] = {}
        forks = leaves = 0
        for output, (columns, cuts, left, right, values, is_leaf) in trees:
            inner = np.flatnonzero(~is_leaf)
            place = np.where(is_leaf, leaves + is_leaf.cumsum(), forks + (~is_leaf).cumsum()) - 1
            if len(inner):
                columns, cuts, left, right = columns[inner], cuts[inner], left[inner], right[inner]
            else:  # The operator needs a fork, so both ways of one lead to the only leaf.
                columns = cuts = left = right = np.zeros(1, dtype=int)
            tree_attributes = {
                "tree_roots": np.array([forks]),
                "nodes_featureids": columns,
                "nodes_splits": cuts,
                "nodes_truenodeids": place[left],
                "nodes_trueleafs": is_leaf[left],
                "nodes_falsenodeids": place[right],
                "nodes_falseleafs": is_leaf[right],
                "leaf_targetids": np.full(is_leaf.sum(), output),
                "leaf_weights": values[is_leaf],
            }
            for name, part in tree_attributes.items():
                parts.setdefault(name, []).append(part)
            forks, leaves = forks + len(columns), leaves + int(is_leaf.sum())
        joined = {name: np.concatenate(part) for name, part in parts.items()}
        doubles = {
            name: joined.pop(name).astype(float) for name in ("nodes_splits", "leaf_weights")
        }
        return self.apply(
            "TreeEnsemble",
            domain="ai.onnx.ml",
            n_targets=outputs,
            nodes_modes=numpy_helper.from_array(np.zeros(forks, dtype=np.uint8)),
            **{name: numpy_helper.from_array(part) for name, part in doubles.items()},
            **{name: part.astype(np.int64).tolist() for name, part in joined.items()},
        )
