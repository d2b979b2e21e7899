"""Rows of 16 numbers held in vector registers, which numba cannot express by itself.

The network runs on 16-bit fixed-point rows, which are fast and give the same result on every
processor. Learning uses rows of floats.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

WIDTH = 16
BITS = 64
_FRACTION_BITS = 9
ONE = 1 << _FRACTION_BITS
"""1.0 in fixed point."""

Lanes = NewType("Lanes", object)

_INT = ir.IntType(32)
_SHORTS, _INTS = ir.VectorType(ir.IntType(16), WIDTH), ir.VectorType(_INT, WIDTH)
_PAIRS = ir.VectorType(_INT, WIDTH // 2)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_BYTES = ir.VectorType(ir.IntType(8), BITS)


class _LanesType(types.Type):
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS if kind == _REAL else _SHORTS)


register_model(_LanesType)(_LanesModel)
_FIXED, _REAL = _LanesType("FixedLanes"), _LanesType("RealLanes")


class _Emitter:
    """Writes the vector instructions of one call."""

    def __init__(self, target: Any, builder: Any, signature: Any) -> None:
        self.target, self.builder, self._rows_type = target, builder, next(iter(signature.args))

    def pointer(self, rows: Any, row: Any, vector: Any) -> Any:
        data = self.target.make_array(self._rows_type)(self.target, self.builder, rows).data
        return self.builder.gep(self.builder.bitcast(data, vector.as_pointer()), [row])

    def pick(self, vector: Any, order: Any, second: Any = None) -> Any:
        mask = ir.Constant(ir.VectorType(_INT, len(order)), list(order))
        return self.builder.shuffle_vector(vector, second or vector, mask)

    def spread(self, value: Any, vector: Any) -> Any:
        single = self.builder.insert_element(vector(None), value, _INT(0))
        return self.pick(single, [0] * vector.count)

    def add(self, one: Any, other: Any) -> Any:
        return (self.builder.fadd if one.type == _FLOATS else self.builder.add)(one, other)

    def total(self, vector: Any) -> Any:
        while half := vector.type.count // 2:
            vector = self.add(
                self.pick(vector, range(half)), self.pick(vector, range(half, 2 * half))
            )
        return self.builder.extract_element(vector, _INT(0))

    def paired_products(self, one: Any, other: Any) -> Any:
        """Multiplies lane by lane, and adds each two neighbouring products."""
        builder = self.builder
        if "+avx2" in self.target.codegen().magic_tuple()[-1]:
            kind = ir.FunctionType(_PAIRS, [_SHORTS, _SHORTS])
            name = "llvm.x86.avx2.pmadd.wd"
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, name), [one, other]
            )
        products = builder.mul(builder.sext(one, _INTS), builder.sext(other, _INTS))
        return builder.add(*(self.pick(products, range(odd, WIDTH, 2)) for odd in (0, 1)))


def _typed(signature: Any, emit: Callable[..., Any]) -> Any:
    return signature, lambda target, builder, called, values: emit(
        _Emitter(target, builder, called), *values
    )


def _all(vector: Any, value: float) -> Any:
    return vector([value] * vector.count)


def _load(_context: Any, rows: Any, _row: Any) -> Any:
    kind, vector = (_REAL, _FLOATS) if rows.dtype == types.float32 else (_FIXED, _SHORTS)
    return _typed(
        kind(rows, types.int64),
        lambda code, rows, row: code.builder.load(code.pointer(rows, row, vector), align=2),
    )


def _store(_context: Any, rows: Any, _row: Any, _lanes: Any) -> Any:
    def emit(code: _Emitter, rows: Any, row: Any, lanes: Any) -> None:
        code.builder.store(lanes, code.pointer(rows, row, lanes.type), align=2)

    kind = _REAL if rows.dtype == types.float32 else _FIXED
    return _typed(types.none(rows, types.int64, kind), emit)


def _add(_context: Any, one: Any, _other: Any) -> Any:
    return _typed(one(one, one), _Emitter.add)


def _gate(_context: Any, lanes: Any, _by: Any) -> Any:
    def emit(code: _Emitter, lanes: Any, by: Any) -> Any:
        positive = code.builder.icmp_signed(">", by, _SHORTS(None))
        return code.builder.select(positive, lanes, lanes.type(None))

    return _typed(lanes(lanes, _FIXED), emit)


def _eighth(_context: Any, _lanes: Any) -> Any:
    return _typed(_FIXED(_FIXED), lambda code, lanes: code.builder.ashr(lanes, _all(_SHORTS, 3)))


def _dot(_context: Any, _one: Any, _other: Any) -> Any:
    def emit(code: _Emitter, one: Any, other: Any) -> Any:
        exact = code.builder.sitofp(code.total(code.paired_products(one, other)), ir.FloatType())
        return code.builder.fmul(exact, ir.FloatType()(1 / ONE**2))

    return _typed(types.float32(_FIXED, _FIXED), emit)


def _mix(_context: Any, weights: Any, _matrix: Any, _lanes: Any) -> Any:
    def emit(code: _Emitter, weights: Any, matrix: Any, lanes: Any) -> Any:
        builder, first = code.builder, code.pointer(weights, matrix, _SHORTS)
        pairs = builder.bitcast(lanes, _PAIRS)
        halves = [_PAIRS(None)] * 2
        for row in range(WIDTH):
            pair = builder.bitcast(code.pick(pairs, [row // 2] * _PAIRS.count), _SHORTS)
            factors = builder.load(builder.gep(first, [_INT(row)]), align=2)
            halves[row % 2] = builder.add(halves[row % 2], code.paired_products(pair, factors))
        sums = code.pick(halves[0], range(WIDTH), halves[1])
        return builder.trunc(builder.ashr(sums, _all(_INTS, _FRACTION_BITS)), _SHORTS)

    return _typed(_FIXED(weights, types.int64, _FIXED), emit)


def _scaled(_context: Any, lanes: Any, _factor: Any) -> Any:
    def emit(code: _Emitter, lanes: Any, factor: Any) -> Any:
        if lanes.type == _SHORTS:
            lanes = code.builder.fmul(code.builder.sitofp(lanes, _FLOATS), _all(_FLOATS, 1 / ONE))
        return code.builder.fmul(lanes, code.spread(factor, _FLOATS))

    return _typed(_REAL(lanes, types.float32), emit)


def _spell(_context: Any, rows: Any, _row: Any, masks: Any) -> Any:
    def emit(code: _Emitter, rows: Any, row: Any, masks: Any) -> None:
        builder, spelt = code.builder, _BYTES(None)
        for place, mask in enumerate(cgutils.unpack_tuple(builder, masks)):
            bits = builder.bitcast(mask, ir.VectorType(ir.IntType(1), BITS))
            spelt = builder.or_(spelt, builder.select(bits, _all(_BYTES, 1 << place), _BYTES(None)))
        builder.store(spelt, code.pointer(rows, row, _BYTES), align=1)

    return _typed(types.none(rows, types.int64, masks), emit)


load = cast(Callable[[Any, int], Lanes], intrinsic(_load))
store = cast(Callable[[Any, int, Lanes], None], intrinsic(_store))
add = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_add))
gate = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_gate))
"""The first where the second is positive, else zero."""
eighth = cast(Callable[[Lanes], Lanes], intrinsic(_eighth))
dot = cast(Callable[[Lanes, Lanes], float], intrinsic(_dot))
mix = cast(Callable[[Any, int, Lanes], Lanes], intrinsic(_mix))
"""Multiplies by the matrix that starts at a row, stored with each two of its rows interleaved."""
scaled = cast(Callable[[Lanes, float], Lanes], intrinsic(_scaled))
"""Floats: either kind of row times a number."""
spell = cast(Callable[[Any, int, tuple[int, ...]], None], intrinsic(_spell))
"""Turn up to eight masks into a row of 64 bytes: bit `n` of a square's byte is from mask `n`."""
