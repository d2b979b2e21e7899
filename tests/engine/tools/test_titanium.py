import json
import subprocess
import sys

STAND_IN = """
import sys
for order in sys.stdin:
    word, *rest = order.split()
    if word == "position":
        moves = rest
        print("error: no such move" if "a1h" in moves else "ready", flush=True)
    else:
        print(f"info depth 1\\nbestmove {moves[-1]}-in-{rest[0]}", flush=True)
"""


def test_requests_become_orders_until_the_program_refuses_one():
    records = ["korridor 2: e2 e8", "korridor 2: a1h"]
    requests = "".join(json.dumps({"record": it, "seconds": 0.5}) + "\n" for it in records)
    command = [sys.executable, "-m", "engine.tools.titanium", sys.executable, "-c", STAND_IN]

    done = subprocess.run(command, input=requests, capture_output=True, text=True, check=False)

    assert json.loads(done.stdout) == {"move": "e8-in-0.5"}
    assert done.returncode == 1 and "no such move" in done.stderr
