"""The lessons that players have passed. The levels are kept with the practice ratings."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.storage.schema import metadata

passed_lessons = Table(
    "passed_lessons",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("lesson", Text, primary_key=True),
)
