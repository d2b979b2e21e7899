"""The `wallgo` command, called as a user calls it."""

import sys

from bot.cli import main

WALLGO = [sys.executable, "-m", "bot.cli"]


def run(capsys, *words):
    """The exit status, the output and the error output."""
    try:
        status = main([str(word) for word in words])
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()
