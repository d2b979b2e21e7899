"""Results name careers in place of people, and some rows outlive `/forget`. No rating changes."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op
from openskill.models import PlackettLuce

revision = "0014"
down_revision = "0013"

_OPENING_MOVES = 12


def upgrade() -> None:
    big = sa.BigInteger
    op.create_table("keys", *_key(name=sa.Text), sa.Column("secret", sa.Text, nullable=False))
    op.create_table("removals", *_key(tournament_id=big, alias=big))
    op.create_table(
        "former_seats",
        *_key(match_id=big, seat=sa.Integer),
        sa.Column("user_id", big, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
    )
    op.create_index("former_seats_by_user", "former_seats", ["user_id"])
    op.create_index("blocks_by_blocked", "blocks", ["blocked_id"])
    _work_out_the_oldest_skills()
    _number_the_careers()
    _list_practice_wins()


def _work_out_the_oldest_skills() -> None:
    """Version 1.0.0 kept only the figures. Its results come first in their pool."""
    conn, model, filled = op.get_bind(), PlackettLuce(), []
    newcomer = (model.mu, model.sigma, 1000)
    skills: defaultdict[object, tuple[float, float, int]] = defaultdict(lambda: newcomer)
    seats = conn.execute(sa.text("SELECT * FROM rated_seats WHERE mu IS NULL ORDER BY id")).all()
    for _match_id, same in groupby(seats, lambda seat: seat.match_id):
        table = list(same)
        people = [(s.club_id, s.game, s.user_id or f"seat {s.id}") for s in table]
        teams = [[model.rating(*skills[person][:2])] for person in people]
        after = model.rate(teams, [seat.place for seat in table]) if len(table) > 1 else teams
        for seat, person, (new,) in zip(table, people, after, strict=True):
            mu, sigma, rating = skills[person]
            filled.append({"id": seat.id, "mu": mu, "sigma": sigma, "rating": rating})
            skills[person] = (new.mu, new.sigma, seat.rating_after)
    if filled:
        values = "mu = :mu, sigma = :sigma, rating_before = :rating"
        conn.execute(sa.text(f"UPDATE rated_seats SET {values} WHERE id = :id"), filled)


def _number_the_careers() -> None:
    """By their first seat's id, made negative, where later careers have no numbers."""
    for table in ("ratings", "rated_seats"):
        op.add_column(table, sa.Column("career", sa.BigInteger))
        op.add_column(table, sa.Column("whole_mu", sa.Double))
        op.add_column(table, sa.Column("whole_sigma", sa.Double))
    op.add_column("ratings", sa.Column("since", sa.BigInteger, nullable=False, server_default="0"))
    stale = sa.Column("stale", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("rated_seats", stale)
    theirs = """FROM rated_seats AS own WHERE own.user_id = ratings.user_id
        AND own.game = ratings.game AND own.club_id + 0 = ratings.club_id
        AND own.season = ratings.season"""
    op.execute(f"""
        UPDATE ratings SET career = (SELECT -MIN(own.id) {theirs}),
            since = COALESCE((SELECT MAX(own.id) {theirs} AND own.struck), 0)
    """)
    op.execute("""
        UPDATE rated_seats SET career = (
            SELECT career FROM ratings AS own
            WHERE own.club_id = rated_seats.club_id AND own.season = rated_seats.season
                AND own.game = rated_seats.game AND own.user_id = rated_seats.user_id
        )
    """)
    op.drop_index("rated_seats_by_user", "rated_seats")
    for column in ("user_id", "struck"):
        op.execute(f"ALTER TABLE rated_seats DROP COLUMN {column}")
    op.create_index("ratings_by_career", "ratings", ["career"])
    op.create_index("rated_seats_by_career", "rated_seats", ["career", "id"])
    op.create_index(
        "rated_seats_stale",
        "rated_seats",
        ["club_id", "season", "game", "id"],
        sqlite_where=sa.text("stale"),
        postgresql_where=sa.text("stale"),
    )


def _list_practice_wins() -> None:
    columns = _key(user_id=sa.BigInteger, opening=sa.Text, match_id=sa.BigInteger)
    table = op.create_table("practice_wins", *columns)
    wins = sa.text(f"""
        SELECT user_id, moves, match_id FROM participants AS own JOIN matches ON id = match_id
        WHERE own.result = 'win' AND user_id IS NOT NULL AND plies >= {_OPENING_MOVES}
            AND own.players - 1 = (
                SELECT COUNT(level) FROM participants WHERE match_id = own.match_id
            )
    """)
    rows = [
        {"user_id": user_id, "opening": " ".join(moves.split()[:_OPENING_MOVES]), "match_id": id_}
        for user_id, moves, id_ in op.get_bind().execute(wins)
    ]
    op.bulk_insert(table, rows)


def _key(**kinds: Any) -> list[sa.Column[Any]]:
    return [
        sa.Column(name, kind, primary_key=True, autoincrement=False) for name, kind in kinds.items()
    ]
