"""What passes through the pipes between the bot and its worker."""

import io
import pickle
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

_LENGTH_BYTES = 4


class Reply(Enum):
    RESULT = auto()
    ERROR = auto()
    COMPILING = auto()
    """Sent once, ahead of the answer, by a call that did not find its kernels in the cache."""
    UNSAVED = auto()
    """Sent ahead of the answer, by a process that could not put its kernels in the cache."""


def encode_reply(kind: Reply, value: object) -> bytes:
    """Led by its length, so that a reader which must not block can tell when it is whole."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump((kind, value))
    body = buffer.getvalue()
    return len(body).to_bytes(_LENGTH_BYTES) + body


def take_replies(unread: bytearray) -> Iterator[tuple[Reply, Any]]:
    """Remove the whole replies from the front of what has arrived."""
    while len(unread) >= (end := _LENGTH_BYTES + int.from_bytes(unread[:_LENGTH_BYTES])):
        body = unread[_LENGTH_BYTES:end]
        del unread[:end]
        yield pickle.loads(body)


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
