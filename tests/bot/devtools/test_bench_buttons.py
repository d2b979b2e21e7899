from bot.devtools.bench.buttons import count_games
from engine.search.levels import Level


async def test_with_marks_off_a_wall_go_move_uploads_exactly_one_picture():
    count = await count_games("wallgo", 1, Level.EASY, marks=False, ai=False)
    assert count.pictures == len(count.moves) > 20
