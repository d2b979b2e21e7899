"""Discord's rate limits, with their headers.

Its docs give the headers and the global limit. The size of each bucket is as bots report it.
"""

import math
import re
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Limit:
    name: str
    pattern: str
    """Of the request line. Its group is the channel or token that has a bucket of its own."""
    requests: int
    seconds: float


GLOBAL = Limit("global", r"\w+ /(?!interactions|webhooks)()", 50, 1)
LIMITS = (
    Limit("threads", r"POST /channels/(\d+)/(?:messages/\d+/)?threads", 50, 300),
    Limit("posts", r"POST /channels/(\d+)/messages$", 5, 5),
    Limit("edits", r"PATCH /channels/(\d+)/messages/", 5, 5),
    Limit("deletions", r"DELETE /channels/(\d+)/messages/", 5, 1),
    Limit("reads", r"GET /channels/(\d+)", 5, 1),
    Limit("tokens", r"\w+ /webhooks/\d+/([^/]+)", 5, 2),
    Limit("commands", r"PUT /applications/(\d+)/commands", 2, 60),
)


@dataclass(frozen=True, slots=True)
class Verdict:
    headers: dict[str, str]
    refusal: dict[str, Any] | None = None
    """The body of a 429."""


@dataclass(slots=True)
class _Bucket:
    resets_at: float
    left: int


class RateLimits:
    def __init__(self, speed: float = 1) -> None:
        """Every window passes `speed` times as quickly."""
        self.refused: Counter[str] = Counter()
        self.speed = speed
        self._buckets: dict[tuple[str, str], _Bucket] = {}

    def spend(self, request_line: str) -> Verdict:
        verdict = Verdict({})
        for limit in (GLOBAL, *LIMITS):
            if found := re.match(limit.pattern, request_line):
                verdict = self._spend(limit, found[1])
                if verdict.refusal:
                    break
        return verdict

    def exhaust(self, name: str, channel_id: int, seconds: float, but: int = 0) -> None:
        """Empty a bucket behind the bot's back, as a second process would."""
        self._buckets[name, str(channel_id)] = _Bucket(time.monotonic() + seconds, but)

    def _spend(self, limit: Limit, owner: str) -> Verdict:
        now = time.monotonic()
        bucket = self._buckets.get((limit.name, owner))
        if bucket is None or bucket.resets_at <= now:
            bucket = _Bucket(now + limit.seconds / self.speed, limit.requests)
            self._buckets[limit.name, owner] = bucket
        allowed, bucket.left = bucket.left > 0, max(0, bucket.left - 1)
        wait = math.ceil(1000 * (bucket.resets_at - now)) / 1000
        headers = {
            "X-RateLimit-Limit": str(limit.requests),
            "X-RateLimit-Remaining": str(bucket.left),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": str(wait),
            "X-RateLimit-Bucket": limit.name,
        }
        is_global = limit is GLOBAL
        if allowed:
            return Verdict({} if is_global else headers)
        self.refused[limit.name] += 1
        if is_global:
            headers = {"X-RateLimit-Global": "true"}
        headers["Retry-After"] = str(math.ceil(wait))
        headers["X-RateLimit-Scope"] = "global" if is_global else "user"
        refusal = {"message": "You are being rate limited.", "retry_after": wait}
        return Verdict(headers, refusal | {"global": is_global})
