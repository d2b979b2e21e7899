"""A review with the reasons for its better moves, stored under a digest of its record."""

import hashlib
import json
from dataclasses import dataclass

from bot.storage import coach_rows
from bot.storage.database import Database
from engine.coach.hints import Reason, ReasonKind
from engine.coach.review import Review
from engine.record import Record, read_record

_DIGEST_LENGTH = 32


@dataclass(frozen=True, slots=True)
class Report:
    record: Record
    review: Review
    reasons: tuple[Reason, ...]
    """One for each turning point."""


def digest_of(record: Record) -> str:
    """Short enough for a button, which a record is not."""
    return hashlib.sha256(str(record).encode()).hexdigest()[:_DIGEST_LENGTH]


async def save(db: Database, report: Report) -> None:
    reasons = [[reason.kind.name, reason.details] for reason in report.reasons]
    text = json.dumps({"review": report.review.to_json(), "reasons": reasons})
    await coach_rows.save_review(db, digest_of(report.record), str(report.record), text)


async def load(db: Database, record: Record) -> Report | None:
    """None also for a review that this version cannot read, which is then made again."""
    row = await coach_rows.review(db, digest_of(record))
    if row is None:
        return None
    try:
        stored = json.loads(row["review"])
        reasons = tuple(Reason(ReasonKind[name], details) for name, details in stored["reasons"])
        return Report(record, Review.from_json(stored["review"]), reasons)
    except (ValueError, TypeError, LookupError):
        return None


async def record_of(db: Database, digest: str) -> Record | None:
    row = await coach_rows.review(db, digest)
    return read_record(row["record"]) if row else None
