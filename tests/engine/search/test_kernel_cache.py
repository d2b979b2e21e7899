"""The compile cache, with a toy package of kernels that is imported afresh for each call."""

import importlib
import os
import shutil
import sys
import tempfile

import numba
import pytest

from engine.search import kernel_cache, processor, sources
from engine.search.native import deadline_after

FILES = {
    "__init__.py": "",
    "rules/__init__.py": "",
    "rules/sizes.py": "SIZE = 7\n",
    "rules/board.py": "from .sizes import SIZE\nSQUARES = SIZE * SIZE\n",
    "ai/__init__.py": "",
    "ai/unrelated.py": "",
    "ai/search.py": (
        "from engine.search.native import kernel\nfrom toy.rules import board\n"
        "@kernel\ndef squares(more):\n    return board.SQUARES + more\n"
    ),
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(kernel_cache, "unsaved", [])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    for name, text in FILES.items():
        file = tmp_path / "install" / "toy" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return tmp_path / "install" / "toy"


def call(toy):
    """The kernel's answer at a new start, and whether it had to be compiled."""
    sources.fingerprint.cache_clear()
    sources._read.cache_clear()
    sys.path.insert(0, str(toy.parent))
    try:
        squares = importlib.import_module("toy.ai.search").squares
        return squares(0), "compiled" if squares.stats.cache_misses else "loaded"
    finally:
        sys.path.remove(str(toy.parent))
        for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
            del sys.modules[name]


def forbid_writing(monkeypatch, *folders):
    """File modes would not stop a test that runs as root."""
    write = kernel_cache._write_whole

    def guarded(file, content):
        if any(file.is_relative_to(folder) for folder in folders):
            raise PermissionError(30, "Read-only file system")
        write(file, content)

    monkeypatch.setattr(kernel_cache, "_write_whole", guarded)


def test_numba_still_takes_our_cache_under_its_private_name():
    assert isinstance(numba.njit(lambda: 0)._cache, kernel_cache.NullCache)
    assert isinstance(deadline_after._cache, kernel_cache.KernelCache)


def test_a_kernel_is_stale_exactly_when_a_source_that_it_imports_changes(toy):
    assert call(toy) == (49, "compiled")
    (toy / "ai/unrelated.py").write_text("CHANGED = True\n")
    assert call(toy) == (49, "loaded")
    (toy / "rules/sizes.py").write_text("SIZE = 9\n")
    assert call(toy) == (81, "compiled")
    assert len(list(toy.rglob("*.nbc"))) == 1


def test_a_read_only_copy_with_other_dates_uses_its_cache(toy, tmp_path, monkeypatch):
    call(toy)
    copy = shutil.copytree(toy, tmp_path / "elsewhere" / "toy")
    for file in copy.rglob("*"):
        os.utime(file, (1, 1))
    forbid_writing(monkeypatch, tmp_path)
    assert call(copy) == (49, "loaded")


@pytest.mark.parametrize("read_only", [["install"], ["install", "home"]])
def test_a_read_only_install_compiles_once(toy, tmp_path, monkeypatch, read_only):
    forbid_writing(monkeypatch, *(tmp_path / name for name in read_only))
    assert [call(toy), call(toy)] == [(49, "compiled"), (49, "loaded")]


def test_with_nowhere_to_write_it_works_and_says_so_once(toy, tmp_path, monkeypatch, caplog):
    forbid_writing(monkeypatch, tmp_path)
    assert call(toy) == call(toy) == (49, "compiled")
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1


def test_a_damaged_file_is_named_and_replaced(toy, caplog):
    call(toy)
    (file,) = toy.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:-100])
    assert [call(toy), call(toy)] == [(49, "compiled"), (49, "loaded")]
    assert file.name in caplog.text


@pytest.mark.parametrize(
    ("built", "lacking", "chosen"),
    [
        (["x86-64-v3", "x86-64-v2"], None, "x86-64-v3"),
        (["x86-64-v3", "x86-64-v2"], "avx2", "x86-64-v2"),
        (["x86-64-v3", "x86-64-v2"], "bmi2", "x86-64-v2"),
        (["x86-64-v3", "x86-64-v2"], "popcnt", None),
        (["x86-64-v2"], None, "x86-64-v2"),
        ([], None, None),
    ],
)
def test_a_start_takes_the_best_build_that_it_can_run(
    tmp_path, monkeypatch, built, lacking, chosen
):
    features = processor.X86_CLASSES["x86-64-v3"] - {lacking}
    monkeypatch.delenv("NUMBA_CPU_NAME", raising=False)
    monkeypatch.setattr(processor, "BUILT", tmp_path / "built")
    monkeypatch.setattr(processor, "runnable_classes", lambda: processor.classes_within(features))
    if built:
        processor.record_built(built)
    assert processor.built_class() == chosen
