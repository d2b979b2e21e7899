"""A fingerprint of a module's source and of all that it imports from its own top-level package."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path


@cache
def fingerprint(module: str) -> str:
    """Changes with any of those sources, and with neither their folder nor their dates."""
    digest = hashlib.sha256()
    for name in sorted(imported_by(module)):
        digest.update(name.encode() + _read(name)[0])
    return digest.hexdigest()


def imported_by(module: str) -> set[str]:
    """The module itself, and whatever of its package it imports, directly or not."""
    found, unread = {module}, [module]
    while unread:
        new = _read(unread.pop())[1] - found
        found |= new
        unread += new
    return found


@cache
def _read(module: str) -> tuple[bytes, frozenset[str]]:
    """A source's digest, and the modules of its package that it names."""
    file = _file_of(module)
    if file is None:
        return b"", frozenset()
    source = file.read_bytes()
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    top = module.partition(".")[0]
    named = {module.rpartition(".")[0], *_imports(ast.parse(source), package)}
    ours = (name for name in named if name.partition(".")[0] == top and _file_of(name))
    return hashlib.sha256(source).digest(), frozenset(ours)


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield origin
        yield from (f"{origin}.{alias.name}" for alias in node.names)  # These may be modules.
    else:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child, package)


def _file_of(module: str) -> Path | None:
    """Found by its path, since asking importlib would import the packages on the way."""
    top, *rest = module.split(".")
    top_file = getattr(sys.modules.get(top), "__file__", None)
    if top_file is None:
        return None
    if not rest:
        return Path(top_file)
    place = Path(top_file).parent.joinpath(*rest)
    for file in (place / "__init__.py", place.with_suffix(".py")):
        # Some file systems would take the class `Board` for the module `board`.
        if file.is_file() and rest[-1] in {entry.stem for entry in place.parent.iterdir()}:
            return file
    return None
