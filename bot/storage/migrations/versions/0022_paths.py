"""Passed lessons, and every level beaten in place of only the highest."""

import json
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_BATCH = 2000
_PRACTICE = -1
_NAMED_LEVELS = {"easy": 1, "normal": 5, "hard": 10, "challenger": 16}
_OTHERS = "participants other WHERE other.match_id = own.match_id AND other.seat != own.seat"
_SPOILERS = ("hinted", "taken_back_at", "repeated", "as_guest")


def upgrade() -> None:
    op.create_table("passed_lessons", *_key(user_id=sa.BigInteger, game=sa.Text, lesson=sa.Text))
    op.create_table("beaten_levels", *_key(user_id=sa.BigInteger, game=sa.Text, level=sa.Integer))
    op.execute(f"""
        INSERT INTO beaten_levels SELECT user_id, game, best_level FROM ratings
        WHERE club_id = {_PRACTICE} AND best_level IS NOT NULL
    """)
    op.execute("ALTER TABLE ratings DROP COLUMN best_level")
    _note_stored_wins()


def _note_stored_wins() -> None:
    """The releases stored a win with help as a win, so only its document tells them apart."""
    conn, last = op.get_bind(), 0
    wins = sa.text(f"""
        SELECT own.match_id, own.user_id, own.game, matches.details
        FROM participants own JOIN matches ON matches.id = own.match_id
        WHERE own.match_id > :last AND own.user_id IS NOT NULL AND own.result = 'win'
            AND NOT EXISTS (SELECT 1 FROM {_OTHERS}
                AND (other.level IS NULL OR other.result IS NULL))
        ORDER BY own.match_id LIMIT {_BATCH}
    """)
    seats = sa.text(
        "SELECT match_id, level FROM participants WHERE match_id IN :ids AND level IS NOT NULL"
    ).bindparams(sa.bindparam("ids", expanding=True))
    note = sa.text("INSERT INTO beaten_levels VALUES (:id, :game, :level) ON CONFLICT DO NOTHING")
    while rows := conn.execute(wins, {"last": last}).all():
        last = rows[-1].match_id
        honest = {row.match_id: row for row in rows if _is_honest(row.details)}
        beaten = {
            (honest[id_].user_id, honest[id_].game, _NAMED_LEVELS.get(level) or int(level))
            for id_, level in conn.execute(seats, {"ids": list(honest)})
        }
        if beaten:
            conn.execute(note, [{"id": i, "game": g, "level": n} for i, g, n in sorted(beaten)])


def _is_honest(details: str) -> bool:
    with suppress(ValueError, TypeError, LookupError, AttributeError):  # It is damaged.
        match = json.loads(details)
        facts = match | match.get("stakes", {})
        is_given = match["options"].get("opening") or match["setup"].get("position")
        return not (is_given or any(facts.get(name) for name in _SPOILERS))
    return False


def _key(**columns: Any) -> list[sa.Column[Any]]:
    return [
        sa.Column(name, kind, primary_key=True, autoincrement=False)
        for name, kind in columns.items()
    ]
