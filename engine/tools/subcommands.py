"""Commands whose modules are imported only when they are called, as most of them are heavy."""

import argparse
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

Commands = Mapping[str, tuple[str, str]]
"""A name's module, which offers `add_arguments(parser)` and `run(args)`, and its summary."""


class _LazyParser(argparse.ArgumentParser):
    module_name: str | None = None

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        if self.module_name:
            module, self.module_name = import_module(self.module_name), None
            module.add_arguments(self)
            # A command that only groups others has nothing of its own to run.
            self.set_defaults(run=getattr(module, "run", None))
        return super().parse_known_args(*args, **kwargs)


def add_subcommands(
    parser: argparse.ArgumentParser,
    commands: Commands,
    metavar: str,
    required: bool = True,
    *,
    listed: bool = True,
) -> Callable[..., argparse.ArgumentParser]:
    """Parsing then leaves the chosen module's `run` in `args.run`.

    Unless they are `listed`, the caller writes the help that names them. Returns `add_parser`,
    for a command that needs no module of its own.
    """
    subparsers = parser.add_subparsers(
        required=required,
        metavar=metavar,
        parser_class=_LazyParser,
        prog=parser.prog,
        help=None if listed else argparse.SUPPRESS,
    )
    for name, (module_name, summary) in commands.items():
        subparsers.add_parser(name, help=summary, description=summary).module_name = module_name
    return subparsers.add_parser
