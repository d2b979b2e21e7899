"""An engine that plays its last legal move, and misbehaves as told once a game is under way."""

import json
import sys

from engine.record import read_record

manner = sys.argv[1]
for line in sys.stdin:
    request = json.loads(line)
    state = read_record(request["record"]).final_state()
    reply = json.dumps({"move": str(state.legal_moves()[-1])})
    if manner == "tell":
        print(state.turn, json.dumps(request), file=sys.stderr)
    elif state.ply > 5:
        if manner == "crash":
            sys.exit(1)
        reply = {"cheat": '{"move": "pass"}', "babble": "hello"}.get(manner, reply)
    print(reply, flush=True)
