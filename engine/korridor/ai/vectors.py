"""A row of the network as one value in compiled code, so that it stays in vector registers.

Vectors take `+` and `*`. Sums run in a fixed order, so every host gets the same result.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
_LANE_INDEX = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, None)


class _Vector(types.Type):
    pass


_VECTOR = _Vector(f"vector{LANES}")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _define(function: Any, instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    lower_builtin(function, _Vector, _Vector)(
        lambda _, builder, _signature, args: getattr(builder, instruction)(*args)
    )


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    order = ir.Constant(ir.VectorType(_LANE_INDEX, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, order)


def _address(target: Any, builder: Any, signature: Any, args: Any) -> Any:
    floats = target.make_array(signature.args[0])(target, builder, args[0]).data
    return builder.gep(builder.bitcast(floats, _FLOATS.as_pointer()), [args[1]])


def _row(_context: Any, rows: Any, _index: Any) -> Any:
    def emit(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(target, builder, signature, args), align=1)

    return _VECTOR(rows, types.int64), emit


def _set_row(_context: Any, rows: Any, _index: Any, _vector: Any) -> Any:
    def emit(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(target, builder, signature, args), align=1)

    return types.void(rows, types.int64, _VECTOR), emit


def _splat(_context: Any, _value: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector = builder.insert_element(_ZEROS, args[0], _LANE_INDEX(0))
        return _shuffle(builder, vector, [0] * LANES)

    return _VECTOR(types.float32), emit


def _where_positive(_context: Any, _gate: Any, _vector: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _ZEROS), args[1], _ZEROS)

    return _VECTOR(_VECTOR, _VECTOR), emit


def _total(_context: Any, _vector: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector, half = args[0], LANES // 2
        while half:
            low, high = range(half), range(half, 2 * half)
            vector = builder.fadd(_shuffle(builder, vector, low), _shuffle(builder, vector, high))
            half //= 2
        return builder.extract_element(vector, _LANE_INDEX(0))

    return types.float32(_VECTOR), emit


Vector = Any

row: Callable[[Any, int], Vector] = intrinsic(_row)
"""`row(rows, n)` is the nth run of LANES values in a contiguous float32 array."""
set_row: Callable[[Any, int, Vector], None] = intrinsic(_set_row)
splat: Callable[[float], Vector] = intrinsic(_splat)
where_positive: Callable[[Vector, Vector], Vector] = intrinsic(_where_positive)
"""The second vector, with zeros where the first is not positive."""
total: Callable[[Vector], float] = intrinsic(_total)
