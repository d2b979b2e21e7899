"""What both games' compiled searches need from numba: decorators, bit tricks and a clock.

Compiled code here never allocates: Python hands it every buffer, so no references are counted.
A recursive function must call itself with the very types it was called with (`word(0)`, never a
literal `0`), or numba compiles a second copy that crashes when loaded from the disk cache.
"""

import os
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from engine.search.kernel_cache import keep_on_disk
from engine.search.processor import built_class, environment_for

if processor_class := built_class():
    os.environ.update(environment_for(processor_class))
    numba.config.reload_config()

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_WORD = ir.IntType(64)
NANOSECONDS = 10**9

word = cast(Callable[[Any], int], numba.int64)
"""Widens to a plain signed 64-bit integer inside compiled code."""
unsigned = cast(Callable[[int], int], numba.uint64)
"""For an index in a hot loop, which numba then does not test for counting from the end."""
single = cast(Callable[[float], float], numba.float32)
"""Keeps arithmetic in single precision, which any plain number would turn into double."""


def kernel(function: Function) -> Function:
    """Compile on first call, for calls from Python or compiled code, and keep it on disk."""
    compiled = numba.njit(nogil=True, forceinline=False, **_OPTIONS)(function)
    keep_on_disk(compiled)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """For calls from compiled code only (one from Python crashes), which compiles faster."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Like `inner`, and always inlined into its callers."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    return cast(Function, compiled)


def _popcount(_context: Any, _mask: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


def _ctz(_context: Any, _mask: Any) -> Any:
    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), emit


def _clock(_context: Any) -> Any:
    def call(builder: Any, name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [argument.type for argument in arguments])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    def emit(_target: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        if sys.platform == "win32":  # Its clock() counts milliseconds of real time.
            milliseconds = builder.sext(call(builder, "clock"), _WORD)
            return builder.mul(milliseconds, _WORD(NANOSECONDS // 1000))
        timespec = cgutils.alloca_once(builder, ir.ArrayType(_WORD, 2))
        call(builder, "clock_gettime", ir.IntType(32)(time.CLOCK_MONOTONIC), timespec)
        seconds, rest = cgutils.unpack_tuple(builder, builder.load(timespec), 2)
        return builder.add(builder.mul(seconds, _WORD(NANOSECONDS)), rest)

    return types.int64(), emit


popcount = cast(Callable[[int], int], intrinsic(_popcount))
"""The number of set bits. Like the next two, for compiled code only."""
ctz = cast(Callable[[int], int], intrinsic(_ctz))
"""The index of the lowest set bit, or 64 for none."""
clock = cast(Callable[[], int], intrinsic(_clock))
"""Nanoseconds on a monotonic clock. A reading costs about as much as a cheap node."""


@kernel
def deadline_after(seconds: float) -> int:
    """What `clock` will read in that many seconds."""
    return clock() + int(seconds * NANOSECONDS)
