"""Titanium, another author's Korridor program, as an engine for the arena.

`python -m engine.tools.titanium PROGRAM` puts the engine protocol in front of its session mode.
"""

import json
import sys
from subprocess import DEVNULL, PIPE, Popen

from engine.record import read_record

_SESSION = ("session", "--engine", "titanium-v16")


def _ask(program: Popen[str], order: str, answer: str) -> list[str]:
    """The words of the line that starts with `answer`."""
    print(order, file=program.stdin, flush=True)
    for line in program.stdout or ():
        if line.startswith("error"):
            sys.exit(line)
        if line.startswith(answer):
            return line.split()
    sys.exit("Titanium ended without an answer")


if __name__ == "__main__":
    command = [*sys.argv[1:], *_SESSION]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True) as titanium:
        for request in map(json.loads, sys.stdin):
            moves = " ".join(map(str, read_record(request["record"]).moves))
            _ask(titanium, f"position {moves}", "ready")
            _, move, *_rest = _ask(titanium, f"go {request.get('seconds', 1)}", "bestmove")
            print(json.dumps({"move": move}), flush=True)
