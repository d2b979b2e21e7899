"""A match's message becomes a row of `boards`, and its players get accounts.

A process of revision 0002 would drop the fields that it does not know from a match or a setting.
Every statement of its own that could do so names a column that goes here, so it fails instead.
"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_LANGUAGES = ("en", "ko", "zh_TW", "zh_CN", "ja", "es")


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # First, so that nothing is committed between copying a column and dropping it.
        op.execute("LOCK TABLE matches, participants, preferences IN ACCESS EXCLUSIVE MODE")
    _create_tables()
    _move_boards()
    op.execute(
        "INSERT INTO accounts (user_id, name, created_at) "
        "SELECT user_id, '', MIN(COALESCE(ended_at, 0)) FROM participants "
        "WHERE user_id IS NOT NULL GROUP BY user_id"
    )
    for index in ("matches_waking", "matches_open", "matches_by_origin"):
        op.drop_index(index, "matches")
    for column in ("channel_id", "message_id", "shown"):
        op.execute(f"ALTER TABLE matches DROP COLUMN {column}")
    op.execute("ALTER TABLE participants DROP COLUMN channel_id")
    op.execute("ALTER TABLE matches RENAME COLUMN wake_at TO due_at")
    op.execute("ALTER TABLE matches RENAME COLUMN origin TO cause")
    op.execute("ALTER TABLE preferences RENAME COLUMN settings TO chosen")
    op.add_column("matches", sa.Column("stopped_at", sa.Double))
    _partial_index("matches_due", "matches", "due_at", "due_at IS NOT NULL")
    _partial_index("matches_open", "matches", "clock", "ended_at IS NULL")
    _partial_index("matches_by_cause", "matches", "cause", "ended_at IS NULL", unique=True)


def _create_tables() -> None:
    op.create_table(
        "boards",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("match_id", sa.BigInteger, nullable=False),
        sa.Column("guild_id", sa.BigInteger),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.BigInteger) for name in ("message_id", "parent_id", "user_id")),
        sa.Column("language", sa.Text),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("is_copy", "wants_thread")),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("shown", "wanted", "owed", "position", "told", "news_tries")
        ),
        *(sa.Column(name, sa.Double) for name in ("due_at", "worked_at")),
        sa.Column("trouble", sa.Text),
        sa.Column("trouble_since", sa.Double),
    )
    op.create_index("boards_by_match", "boards", ["match_id"])
    op.create_index("boards_by_channel", "boards", ["channel_id", "match_id"])
    _partial_index("boards_by_user", "boards", "user_id", "user_id IS NOT NULL")
    _partial_index("boards_due", "boards", "due_at", "due_at IS NOT NULL")
    op.create_table(
        "endings",
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("reader", sa.Text, primary_key=True),
    )
    op.create_table(
        "accounts",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )


def _move_boards() -> None:
    """By pattern, since a damaged row's `details` may be no JSON. Channel 0 was forgotten."""
    language = " ".join(
        f"""WHEN details LIKE '%"language"_"{code}"%' THEN '{code}'""" for code in _LANGUAGES
    )
    op.execute(f"""
        INSERT INTO boards (
            match_id, guild_id, channel_id, message_id, user_id, language, is_copy, wants_thread,
            shown, wanted, owed, position, told, news_tries, due_at, worked_at
        )
        SELECT
            id, guild_id, channel_id, message_id,
            CASE WHEN guild_id IS NULL THEN (
                SELECT CASE WHEN COUNT(user_id) = 1 THEN MAX(user_id) END
                FROM participants WHERE match_id = matches.id
            ) END,
            CASE {language} END,
            FALSE,
            details LIKE '%"wants_thread"_true%'
                OR (status = 'lobby' AND details LIKE '%"thread"_true%'),
            shown, revision, revision, 0, -1, 0,
            CASE WHEN owed OR shown <> revision THEN COALESCE(wake_at, 0) END,
            turn_started_at
        FROM matches WHERE channel_id <> 0 ORDER BY id
    """)
    conn = op.get_bind()
    on_show = "SELECT id, details FROM matches WHERE ended_at IS NULL AND shown = revision"
    note = sa.text("UPDATE boards SET position = :position WHERE match_id = :match")
    for match_id, details in conn.execute(sa.text(on_show)).all():
        try:
            position = int(json.loads(details)["position"])
        except (ValueError, LookupError, TypeError):
            continue
        conn.execute(note, {"match": match_id, "position": position})


def _partial_index(name: str, table: str, column: str, where: str, unique: bool = False) -> None:
    condition = sa.text(where)
    op.create_index(
        name, table, [column], unique=unique, sqlite_where=condition, postgresql_where=condition
    )
