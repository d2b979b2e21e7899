"""One line of the doctor's report."""

from dataclasses import dataclass
from functools import partial

FAIL = "FAIL"


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: str
    text: str


ok, note, fail = (partial(Finding, verdict) for verdict in ("ok", "note", FAIL))
