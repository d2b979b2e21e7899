"""The tutorial's lessons. The pupil is Red, and any move that does what is asked passes."""

from bot.coach.lessons import korridor, wallgo
from bot.coach.lessons.model import Course, Lesson

__all__ = ["COURSES", "Course", "Lesson"]

COURSES = {"wallgo": wallgo.COURSE, "korridor": korridor.COURSE}
