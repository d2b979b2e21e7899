"""Keeping players' progress, which is the same in both front ends."""

from sqlalchemy import select

from bot.club import practice
from bot.coach.lessons import Lesson
from bot.path.climb import Climb
from bot.path.tables import passed_lessons
from bot.storage.database import Database


class Paths:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def of(self, user_id: int, game: str) -> Climb:
        query = select(passed_lessons.c.lesson).filter_by(user_id=user_id, game=game)
        async with self._db.read() as conn:
            passed = frozenset(await conn.scalars(query))
        return Climb(passed, await practice.progress(self._db, user_id, game))

    async def note_passed(self, user_id: int, lesson: Lesson) -> None:
        row = {"user_id": user_id, "game": lesson.state.setup.game, "lesson": lesson.name}
        async with self._db.write() as conn:
            await conn.execute(self._db.insert(passed_lessons).values(row).on_conflict_do_nothing())
