"""Two servers, each served by a process of its own, on one PostgreSQL."""

from bot.simulation.host import until

RACE = ["e2", "d9", "e3", "d8", "e4", "d7", "e5", "d6", "e6", "d5", "e7", "d4", "e8", "d3", "e9"]


async def test_a_whole_game_between_two_shards(postgres_url, live):
    seats = []
    for shard, name in enumerate(("eve", "fay")):
        guild = live.server_on_shard(shard)
        channel = guild.create_text_channel("games")
        seats.append((guild.add_member(live.env.create_user(name)), channel))
        await live.start(SHARD_COUNT="2", SHARD_IDS=str(shard))
    for who, channel in seats:
        await live.slash(who, "play", channel, game="korridor", clock="1d", anywhere=True)
    board = await live.sees("to move", seats[0][1])
    if "eve** to move" not in live.text(board):
        seats.reverse()
    for number, move in enumerate(RACE):
        who, channel = seats[number % 2]
        await live.sees(f"{who.name}** to move", channel)
        assert "You played" in live.text(await live.slash(who, "move", channel, move=move))
    for _who, channel in seats:
        assert "rating" in live.text(await live.sees(f"{seats[0][0].name}** wins", channel))
        assert await until(lambda channel=channel: len(live.boards(channel)) == 1)
