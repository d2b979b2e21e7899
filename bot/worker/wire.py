"""What passes through the pipes between the bot and its worker."""

import io
import pickle
from enum import Enum, auto
from typing import Any, Literal

Role = Literal["ai", "painter"]


class Reply(Enum):
    RESULT = auto()
    ERROR = auto()
    COMPILING = auto()
    """Sent once, ahead of the answer, by a call that did not find its kernels in the cache."""


def encode(message: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(message)
    return buffer.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Pickle would call the class with `args`, which fails for errors like RefusalError.
        if isinstance(value, Exception) and type(value).__module__ != "builtins":
            return _rebuild_error, (type(value), value.args), vars(value)
        return NotImplemented


def _rebuild_error(kind: type[Exception], args: tuple[object, ...]) -> Exception:
    error = kind.__new__(kind)
    error.args = args
    return error
