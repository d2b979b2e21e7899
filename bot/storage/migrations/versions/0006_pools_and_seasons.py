"""Ratings get pools and seasons, and managers their tools. No stored rating changes its value."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _create_rated_seats()
    _give_ratings_a_season()
    _create_managers_tables()
    # A match from a pasted record counts in no win-loss figure.
    op.execute("""
        UPDATE participants SET result = NULL, place = NULL WHERE match_id IN (
            SELECT id FROM matches WHERE status = 'finished' AND details LIKE '%"opening"_["%'
        )
    """)


def _create_rated_seats() -> None:
    op.create_table(
        "rated_seats",
        _serial(),
        *_required(sa.BigInteger, "match_id", "guild_id"),
        *_required(sa.Integer, "season"),
        *_required(sa.Text, "game"),
        sa.Column("user_id", sa.BigInteger),
        *_required(sa.Boolean, "struck"),
        *_required(sa.Integer, "place"),
        *(sa.Column(name, sa.Double) for name in ("mu", "sigma")),
        sa.Column("rating_before", sa.Integer),
        *_required(sa.Integer, "rating_after"),
    )
    op.execute("""
        INSERT INTO rated_seats
            (match_id, guild_id, season, game, user_id, struck, place, rating_after)
        SELECT match_id, guild_id, 1, game, user_id, FALSE, place, rating FROM participants
        WHERE rating IS NOT NULL AND place IS NOT NULL AND guild_id IS NOT NULL
        ORDER BY ended_at, match_id, seat
    """)
    op.create_index("rated_seats_by_match", "rated_seats", ["match_id"])
    op.create_index("rated_seats_by_pool", "rated_seats", ["guild_id", "season", "game", "id"])
    op.create_index("rated_seats_by_user", "rated_seats", ["user_id", "game", "id"])


def _give_ratings_a_season() -> None:
    """SQLite cannot change a primary key, so the rows go through a copy."""
    op.execute("CREATE TABLE old_ratings AS SELECT * FROM ratings")
    op.drop_table("ratings")
    op.create_table(
        "ratings",
        *_key(guild_id=sa.BigInteger, season=sa.Integer, game=sa.Text, user_id=sa.BigInteger),
        *_required(sa.Text, "name"),
        *_required(sa.Double, "mu", "sigma"),
        *_required(sa.Integer, "rating", "games", "wins"),
        *_required(sa.Boolean, "provisional"),
        sa.Column("best_level", sa.Integer),
    )
    op.execute("""
        INSERT INTO ratings
            (guild_id, season, game, user_id, name, mu, sigma, rating, games, wins, provisional)
        SELECT guild_id, 1, game, user_id, name, mu, sigma, rating, games, wins, 3 > (
            SELECT COUNT(DISTINCT other.user_id)
            FROM rated_seats AS own JOIN rated_seats AS other ON other.match_id = own.match_id
            WHERE own.user_id = old_ratings.user_id AND own.game = old_ratings.game
                AND own.guild_id + 0 = old_ratings.guild_id AND other.user_id <> own.user_id
        ) FROM old_ratings
    """)
    op.drop_table("old_ratings")
    ranked = ["guild_id", "season", "game", "provisional", "rating"]
    op.create_index("ratings_ranked", "ratings", ranked)
    op.create_index("ratings_by_user", "ratings", ["user_id"])


def _create_managers_tables() -> None:
    big = sa.BigInteger
    op.create_table("call_offs", *_key(user_id=big, match_id=big), *_required(sa.Double, "at"))
    op.create_table(
        "seasons", *_key(guild_id=big, number=sa.Integer), *_required(sa.Double, "ended_at")
    )
    op.create_table("unlisted", *_key(guild_id=big, user_id=big, why=sa.Text))
    op.create_table("role_holders", *_key(guild_id=big, user_id=big, role_id=big))
    op.create_table(
        "manager_acts",
        _serial(),
        *_required(big, "guild_id"),
        *_required(sa.Double, "at"),
        sa.Column("manager_id", big),
        *_required(sa.Text, "kind"),
        sa.Column("user_id", big),
        *_required(sa.Text, "detail"),
    )
    op.create_index("manager_acts_by_guild", "manager_acts", ["guild_id", "id"])
    op.create_table(
        "duties",
        *_key(guild_id=big, kind=sa.Text, number=big),
        *_required(sa.Double, "due_at"),
        *_required(sa.Integer, "tries"),
    )
    op.create_index("duties_due", "duties", ["due_at"])
    op.create_table(
        "puzzle_sharers",
        *_key(guild_id=big, day=sa.Integer, game=sa.Text, user_id=big),
        *_required(sa.Text, "name"),
        *_required(sa.Integer, "misses"),
        *_required(sa.Double, "shared_at"),
    )


def _serial() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _key(**kinds: Any) -> list[sa.Column[Any]]:
    return [
        sa.Column(name, kind, primary_key=True, autoincrement=False) for name, kind in kinds.items()
    ]


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
