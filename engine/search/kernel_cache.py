"""Keeps compiled kernels on disk, in place of numba's own cache.

That one watches only the file that a kernel stands in, ignores a folder that it cannot write to,
and fails the call when the disk is full. Here a file's name says all that its code depends on.
"""

import hashlib
import inspect
import logging
import os
import pickle
import stat
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.serialize import dumps

from engine.search.sources import fingerprint

log = logging.getLogger(__name__)

SHARED_SECONDS = 30 * 24 * 3600
"""How long a stale kernel stays in a folder that another version may be using."""
_CHECKSUM_BYTES = hashlib.sha256().digest_size

unsaved: list[str] = []
"""The kernels that this process compiled and could not keep."""


def keep_on_disk(compiled: Any) -> None:
    """numba has no public way to replace a cache. Its version is capped for this line."""
    compiled._cache = KernelCache(compiled.py_func)


class _Packer(CompileResultCacheImpl):  # type: ignore[misc]
    def __init__(self) -> None:
        """Leaves out numba's search for a folder."""


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._name = f"{function.__module__}.{function.__name__}"
        self._sources = fingerprint(function.__module__)[:16]
        self._beside_source = Path(inspect.getfile(function)).parent / "__pycache__"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        name = self._file_name(signature, context.codegen())
        for folder in self._folders():
            try:
                stored = (folder / name).read_bytes()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                log.warning("A compiled part of the AI cannot be read: %s", error)
                continue
            checksum, packed = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(packed).digest() == checksum:
                return _Packer().rebuild(context, pickle.loads(packed))
            log.warning("A compiled part of the AI is damaged: %s", folder / name)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        problem: object = "it holds an address in this process, such as a large global array's"
        if not result.library.has_dynamic_globals:
            name = self._file_name(signature, result.codegen)
            packed = dumps(_Packer().reduce(result))
            for folder in self._folders(creating=True):
                try:
                    _write_whole(folder / name, hashlib.sha256(packed).digest() + packed)
                except OSError as error:
                    problem = error
                else:
                    self._remove_stale(folder)
                    return
        if not unsaved:
            log.warning(
                "The compiled AI cannot be kept, so each start compiles it again (%s: %s). "
                "Set NUMBA_CACHE_DIR to a folder that can be written.",
                self._name,
                problem,
            )
        unsaved.append(self._name)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        closure = [cell.cell_contents for cell in self._function.__closure__ or ()]
        tools = (numba.__version__, sys.implementation.cache_tag, numba.config.OPT)
        checks = (numba.config.BOUNDSCHECK, numba.config.DEBUGINFO_DEFAULT)
        line = self._function.__code__.co_firstlineno
        variant = repr((line, signature, codegen.magic_tuple(), tools, checks)).encode()
        digest = hashlib.sha256(variant + (dumps(closure) if closure else b"")).hexdigest()
        return f"{self._name}-{self._sources}-{digest[:16]}.nbc"

    def _folders(self, *, creating: bool = False) -> Iterator[Path]:
        if chosen := numba.config.CACHE_DIR:
            yield Path(chosen)
            return
        yield self._beside_source
        with suppress(RuntimeError):  # This user has no home.
            yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wallgo"
        if temporary := _temporary_folder(creating):
            yield temporary

    def _remove_stale(self, folder: Path) -> None:
        kept_for = 0 if folder == self._beside_source else SHARED_SECONDS
        for file in folder.glob(f"{self._name}-*.nbc"):
            with suppress(OSError):
                old = not kept_for or time.time() - file.stat().st_mtime > kept_for
                if old and f"-{self._sources}-" not in file.name:
                    file.unlink()


def _temporary_folder(creating: bool) -> Path | None:
    """Only one that nobody else can write to, since what it holds is run."""
    if sys.platform != "win32":
        with suppress(OSError):
            folder = Path(tempfile.gettempdir()) / f"wallgo-kernels-{os.getuid()}"
            if creating:
                folder.mkdir(mode=0o700, exist_ok=True)
            found = folder.lstat()
            if found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700:
                return folder
    return None


def _write_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
