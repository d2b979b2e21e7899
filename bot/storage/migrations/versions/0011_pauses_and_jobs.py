"""Outages become pauses, and all the work that is owed becomes jobs.

A process of an earlier revision names columns that go here, so its writes fail.
"""

import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_TOUCH_BOARD, _SHARD_STEP, _HOUR = -1, 1 << 22, 3600
_OLD_COLUMNS = {
    "matches": ("owed", "due_at", "clock", "stopped_at"),
    "boards": ("due_at", "trouble_since"),
    "tournaments": ("due_at", "leased_until"),
}


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        tables = "matches, boards, tournaments, endings, duties, heartbeats"
        op.execute(f"LOCK TABLE {tables} IN ACCESS EXCLUSIVE MODE")
    beats = _create_tables()
    _move_heartbeats(beats)
    _move_open_matches()
    _move_owed_work()
    for index in ("matches_due", "matches_owed", "matches_open", "boards_due", "tournaments_due"):
        op.drop_index(index)
    for table, columns in _OLD_COLUMNS.items():
        for column in columns:
            op.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
    for table in ("heartbeats", "endings", "duties"):
        op.drop_table(table)
    for name, column, where in (
        ("matches_open", "turn_started_at", sa.text("ended_at IS NULL")),
        ("matches_ticking", "id", sa.text("ticking")),
    ):
        op.create_index(name, "matches", [column], sqlite_where=where, postgresql_where=where)


def _create_tables() -> sa.Table:
    def times(*names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, sa.Double, nullable=False) for name in names]

    op.add_column("matches", sa.Column("source", sa.Text))
    op.add_column(
        "matches", sa.Column("ticking", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column(
        "matches", sa.Column("seen_position", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column("matches", sa.Column("seen_at", sa.Double))
    op.add_column("boards", sa.Column("settled", sa.Integer, nullable=False, server_default="0"))
    op.add_column("boards", sa.Column("deadline", sa.Double))
    op.create_table(
        "jobs",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "key")),
        *(sa.Column(name, sa.BigInteger) for name in ("scope", "claim")),
        *times("due_at", "leased_until", "waited"),
        sa.Column("owed_at", sa.Double),
    )
    op.create_index("jobs_due", "jobs", ["kind", "due_at"])
    op.create_table(
        "pauses",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("user_id", sa.BigInteger),
        *times("since", "until"),
    )
    op.create_table(
        "open_pages",
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("process", sa.Text, primary_key=True),
    )
    return op.create_table(
        "beats",
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("address", sa.Text),
        *times("beat_at", "expires_at", "worked_at", "resumed_at", "ahead"),
    )


def _move_heartbeats(beats: sa.Table) -> None:
    """Whatever came after the last one was not given back yet, and becomes a pause at the start."""
    old = {row.shard_id: row.beat_at for row in _rows("SELECT * FROM heartbeats")}
    count = max(old, default=0) + 1
    found = {"web" if n < 0 else f"clubs {n} {count} {_SHARD_STEP}": at for n, at in old.items()}
    if found:
        found["everything"] = max(found.values())
        unset = {"expires_at": 0, "resumed_at": 0, "ahead": 0}
        rows = [
            {"scope": scope, "beat_at": at, "worked_at": at, **unset} for scope, at in found.items()
        ]
        op.bulk_insert(beats, rows)


def _move_open_matches() -> None:
    """Their documents get what `bot.matches.upgrades` needs. A damaged one stays as it is."""
    boards = defaultdict(list)
    for board in _rows(
        "SELECT match_id, user_id, club_id, position FROM boards WHERE match_id IN "
        "(SELECT id FROM matches WHERE ended_at IS NULL) ORDER BY is_copy, id"
    ):
        boards[board.match_id].append(board)
    save = sa.text(
        "UPDATE matches SET details = :details, source = :source, ticking = :ticking WHERE id = :id"
    )
    for row in _rows("SELECT * FROM matches WHERE ended_at IS NULL"):
        try:
            details = _with_its_clock(row, boards[row.id])
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
        is_stopped = row.stopped_at is not None or details.get("adjourned")
        is_running = row.status == "playing" and not is_stopped
        values = {
            "details": json.dumps(details, ensure_ascii=False, separators=(",", ":")),
            "source": details.get("origin"),
            "ticking": is_running and (row.clock or _HOUR) < _HOUR,
        }
        op.get_bind().execute(save, values | {"id": row.id})


def _with_its_clock(row: Any, boards: list[Any]) -> dict[str, Any]:
    """Whoever has a board is taken to have moved there, and anyone else on the touch board."""
    details: dict[str, Any] = json.loads(row.details)
    ways = {}
    for user_id in filter(None, (player.get("user_id") for player in details["players"])):
        own = (b.club_id or 0 for b in boards if b.user_id in (None, user_id) and user_id > 0)
        ways[str(user_id)] = next(own, _TOUCH_BOARD)
    clock = {"began_at": row.turn_started_at, "stopped_at": row.stopped_at, "ways": ways}
    is_shown = not boards or any(b.position == details.get("position") for b in boards)
    has_run = is_shown or row.status == "lobby" or row.stopped_at is not None
    return details | clock | {"shown_at": row.turn_started_at if has_run else None}


def _move_owed_work() -> None:
    op.execute("UPDATE boards SET settled = owed WHERE due_at IS NULL")
    match_id, ended = _text("match_id"), "FROM endings JOIN matches ON id = match_id WHERE reader ="
    for kind, key, scope, due_at, source in (
        (
            "'match'",
            _text("id"),
            "NULL",
            "0",
            "FROM matches WHERE ended_at IS NULL OR due_at IS NOT NULL",
        ),
        ("'seeks'", "''", "NULL", "0", "FROM matches WHERE seeking IS NOT NULL"),
        (
            "'board'",
            f"{match_id} || ':' || {_text('id')}",
            "COALESCE(club_id, 0)",
            "0",
            "FROM boards WHERE due_at IS NOT NULL",
        ),
        (
            "'tournament'",
            _text("id"),
            "club_id",
            "due_at",
            "FROM tournaments WHERE due_at IS NOT NULL",
        ),
        ("'tournament result'", match_id, "NULL", "0", f"{ended} 'tournaments'"),
        (
            "'club result'",
            f"{_text('club_id')} || ':' || {match_id}",
            "club_id",
            "0",
            f"{ended} 'results'",
        ),
        (
            "'club ' || kind",
            f"{_text('club_id')} || ':' || {_text('number')}",
            "club_id",
            "due_at",
            "FROM duties WHERE TRUE",
        ),
    ):
        op.execute(
            "INSERT INTO jobs (kind, key, scope, due_at, leased_until, waited) "
            f"SELECT {kind}, {key}, {scope}, {due_at}, 0, 0 {source} ON CONFLICT DO NOTHING"
        )


def _text(column: str) -> str:
    return f"CAST({column} AS TEXT)"


def _rows(query: str) -> list[Any]:
    return list(op.get_bind().execute(sa.text(query)))
