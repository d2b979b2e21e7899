"""A reason to and from plain JSON values."""

from typing import Any

from engine.coach.games import explainer
from engine.coach.reasons import Common, Reason, Threat
from engine.game import Setup
from engine.registry import start


def to_plain(reason: Reason) -> dict[str, Any]:
    return {
        "kind": reason.kind.name,
        "details": reason.details,
        "squares": reason.squares,
        "path": reason.path,
        "threat": reason.threat and [reason.threat.seat, str(reason.threat.move)],
        "line": list(map(str, reason.line)),
        "otherwise": list(map(str, reason.otherwise)),
    }


def from_plain(setup: Setup, plain: Any) -> Reason:
    """Raises ValueError for what this version did not write."""
    read = start(setup).parse_move
    kinds = {kind.name: kind for kind in (*Common, *explainer(setup.game).KINDS)}
    try:
        threat = plain["threat"]
        return Reason(
            kinds[plain["kind"]],
            plain["details"],
            tuple(plain["squares"]),
            tuple(plain["path"]),
            threat and Threat(threat[0], read(threat[1])),
            tuple(map(read, plain["line"])),
            tuple(map(read, plain["otherwise"])),
        )
    except (LookupError, TypeError) as error:
        raise ValueError("not a stored reason") from error
