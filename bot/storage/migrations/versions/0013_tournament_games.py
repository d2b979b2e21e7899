"""A tournament's games leave its document, and become a row each."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    games = op.create_table(
        "tournament_games",
        sa.Column("tournament_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("slot", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    op.create_index("tournament_games_by_revision", games.name, ["tournament_id", "revision"])
    conn = op.get_bind()
    for number in conn.scalars(sa.text("SELECT id FROM tournaments")).all():
        same = {"id": number}
        row = conn.execute(sa.text("SELECT * FROM tournaments WHERE id = :id"), same).one()
        try:
            details = json.loads(row.details)
            rows = [
                {"round": index, "slot": slot, "details": _text(_game(table, row.ended_at))}
                for index, tables in enumerate(details.pop("rounds", []))
                for slot, table in enumerate(tables)
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            continue  # A damaged one stays as it is.
        op.bulk_insert(
            games, [r | {"tournament_id": number, "revision": row.revision} for r in rows]
        )
        save = sa.text("UPDATE tournaments SET details = :details WHERE id = :id")
        conn.execute(save, same | {"details": _text(details)})


def _game(old: dict[str, Any], ended_at: float | None) -> dict[str, Any]:
    game = {"place_id" if name == "channel_id" else name: value for name, value in old.items()}
    seats = game["seats"]
    # Only someone who has moved can win now, and a title that was announced has to stand.
    if ended_at is not None or game.get("is_replay"):
        return game | {"movers": seats}
    plies = sa.text("SELECT plies FROM matches WHERE id = :id")
    played = game.get("match_id") and op.get_bind().scalar(plies, {"id": game["match_id"]})
    ranks = game.get("ranks") or [0] * len(seats)
    moved = zip(seats[: played or 0], ranks, strict=False)
    # Rank 0 is a no-show's, whose moves were the AI's or the clock's. A running game is read later.
    return game | {"movers": [number for number, rank in moved if rank]}


def _text(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))
