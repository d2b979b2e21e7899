"""A review with the coach's notes on its mistakes, stored under a digest of its record."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from bot.coach import coach_rows
from bot.storage.database import Database
from bot.storage.documents import Document, Format, UnreadableDocument
from bot.workers.lanes import aside
from engine.coach.reason_codec import from_plain, to_plain
from engine.coach.review import Mistake, Note, Review
from engine.game import State
from engine.record import Record, read_record
from engine.registry import start

log = logging.getLogger(__name__)

_DIGEST_LENGTH = 32


def _with_notes(old: Document) -> Document:
    """Version 1 may have reasons in place of notes. Notes are written anew when asked for."""
    return {"review": old["review"], "notes": old.get("notes", {})}


def _with_costs(old: Document) -> Document:
    """Version 2 lacks each move's own loss, which `Review.judgement` then reads off the chances."""
    return old


FORMAT = Format("a review", _with_notes, _with_costs)


@dataclass(frozen=True, slots=True)
class Report:
    record: Record
    review: Review
    notes: Mapping[int, Note] = field(default_factory=dict)
    """By the mistake's ply. Each is written when someone first looks at its mistake."""
    progress: float = 1.0

    @property
    def is_whole(self) -> bool:
        return self.progress == 1

    @property
    def digest(self) -> str:
        return digest_of(self.record, self.review.inherited)


@dataclass(frozen=True, slots=True)
class Case:
    """One mistake, with all that it takes to look for the better move."""

    digest: str
    record: Record
    """Up to the mistake."""
    state: State
    mistake: Mistake
    chance: float
    """The mover's chance to win before it."""
    note: Note


def digest_of(record: Record, inherited: int = 0) -> str:
    """Short enough for a button, which a record is not."""
    text = f"{record} from {inherited}" if inherited else str(record)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


async def save(db: Database, report: Report) -> None:
    notes = {
        str(ply): [list(map(str, note.punishment)), to_plain(note.reason)]
        for ply, note in report.notes.items()
    }
    text = FORMAT.dump({"review": report.review.to_json(), "notes": notes})
    await coach_rows.save_review(db, report.digest, str(report.record), text)


async def load(db: Database, digest: str) -> Report | None:
    """None also for a damaged one. It follows from its record, and so is simply made again."""
    row = await coach_rows.review(db, digest)
    if row is None:
        return None
    try:
        return await aside(FORMAT.load, row["review"], partial(_report, row["record"]), digest)
    except UnreadableDocument as error:
        log.warning("%s", error)
        return None


def _report(text: str, stored: Document) -> Report:
    record = read_record(text)
    read = start(record.setup).parse_move
    notes = {
        int(ply): Note(tuple(map(read, line)), from_plain(record.setup, reason))
        for ply, (line, reason) in stored["notes"].items()
    }
    return Report(record, Review.from_json(stored["review"]), notes)
