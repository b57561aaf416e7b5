"""A numba type that holds one value for each of `LANES` rows, and its arithmetic.

The width is fixed and every operation is a single IEEE rounding, so a CPU with narrower vector
registers takes more instructions to reach the same bits. These functions work only in kernels.
Indices are not checked and may not be negative.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
)

from roughdx.internals import cgutils
from roughdx.methods.compiled import F, kernel

LANES = 64
CACHE_LINE = 64

# numba supplies an intrinsic's first argument, which a type checker would ask callers for.
_primitive: Callable[[Any], Callable[..., Any]] = intrinsic


def inlined(function: F) -> F:
    """Compile a part that only kernels may call. A real call would pass lanes through memory."""
    return kernel(function, forceinline=True, no_cpython_wrapper=True)


class LanesType(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _pick(builder: Any, vector: Any, positions: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(positions)), positions)
    return builder.shuffle_vector(vector, vector, mask)


def _widen(context: Any, builder: Any, value: Any, given: Any, lanes: LanesType) -> Any:
    """Repeat a scalar in every lane, in the lanes' precision. Lanes pass through."""
    if given == lanes:
        return value
    scalar = context.cast(builder, value, given, lanes.dtype)
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    return _pick(builder, builder.insert_element(empty, scalar, ir.IntType(32)(0)), [0] * LANES)


def _address(context: Any, builder: Any, signature: Any, args: Any, step: Any) -> Any:
    """Point at element `args[1]` of the array `args[0]`, read as a flat run of `step`s."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return cgutils.gep_inbounds(builder, builder.bitcast(data, step.as_pointer()), args[1])


def _is_flat(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C"


@_primitive
def load(_: Any, array: Any, index: Any) -> Any:
    """`array.reshape(-1, LANES)[index]`."""
    lanes = LanesType(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, context.get_value_type(lanes))
        return builder.load(address, align=1)

    return (lanes(array, types.intp), emit) if _is_flat(array) else None


@_primitive
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`array.reshape(-1, LANES)[index] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, args[2].type), align=1)

    fits = _is_flat(array) and lanes == LanesType(array.dtype)
    return (types.void(array, types.intp, lanes), emit) if fits else None


@_primitive
def splat(_: Any, array: Any, index: Any) -> Any:
    """`array.flat[index]` in every lane."""
    lanes = LanesType(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, context.get_value_type(array.dtype))
        return _widen(context, builder, builder.load(address), array.dtype, lanes)

    return (lanes(array, types.intp), emit) if _is_flat(array) else None


@_primitive
def clamp(_: Any, lanes: Any, limit: Any) -> Any:
    """Each lane held between `-limit` and `limit`. NaN stays NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        high = _widen(context, builder, args[1], limit, lanes)
        low = builder.fneg(high)
        capped = builder.select(builder.fcmp_ordered("<", high, args[0]), high, args[0])
        return builder.select(builder.fcmp_ordered(">", low, capped), low, capped)

    return lanes(lanes, limit), emit


@_primitive
def if_negative(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(test < 0, then, otherwise)` for lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        negative = builder.fcmp_ordered("<", args[0], args[0].type(None))
        return builder.select(negative, args[1], args[2])

    return (test(test, then, otherwise), emit) if test == then == otherwise else None


@_primitive
def prefetch(_: Any, array: Any, index: Any, line: Any) -> Any:
    """Ask for the cache line `line` lines past `load(array, index)`. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        first = builder.gep(data, [builder.mul(args[1], args[1].type(LANES))])
        address = cgutils.pointer_add(
            builder, first, builder.mul(args[2], args[2].type(CACHE_LINE)), cgutils.voidptr_t
        )
        flag = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, flag(0), flag(2), flag(1)])  # Read, into level 2, as data.

    return (types.void(array, types.intp, types.intp), emit) if _is_flat(array) else None


@_primitive
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, always by adding the upper half to the lower."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        while half := vector.type.count // 2:
            lower = _pick(builder, vector, list(range(half)))
            vector = builder.fadd(lower, _pick(builder, vector, list(range(half, 2 * half))))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanes.dtype(lanes), emit


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    """Let `operation` combine lanes with lanes of the same precision, or with a number."""

    def result(left: Any, right: Any) -> LanesType | None:
        for lanes, other in (left, right), (right, left):
            if isinstance(lanes, LanesType) and (other == lanes or isinstance(other, types.Number)):
                return lanes
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [
            _widen(context, builder, value, given, signature.return_type)
            for value, given in zip(args, signature.args, strict=True)
        ]
        return getattr(builder, instruction)(*operands)

    type_callable(operation)(lambda _: result)
    for pair in (LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType):
        lower_builtin(operation, *pair)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
