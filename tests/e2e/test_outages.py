"""No outage costs a player a game: a real bot process, against the strict Discord on loopback.

A busy machine looks like an outage too, so these tests ask only that nobody has too little time.
"""

import asyncio
import re

from bot.devtools.simulation import interactions
from bot.devtools.simulation.loopback import Failure
from bot.devtools.simulation.players import read_board
from tests.e2e.club import OPENINGS

HOUR = 3600
SLACK = 6


class Deadlines:
    """Every deadline that a board shows, as the seconds left when it arrives, by match."""

    def __init__(self, live):
        self.left = {}
        self._live = live
        live.discord.watchers.append(self._watch)

    def _watch(self, event, message):
        board = read_board(message) if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") else None
        if board and (found := re.search(r"<t:(\d+):R>", str(message["components"]))):
            left = int(found[1]) - self._live.clock.host_time()
            self.left.setdefault(board.match_id, []).append(left)

    async def after(self, *match_ids):
        """Wait for the next redraw of each of these."""
        self.left.clear()
        await self._live.until(lambda: self.left.keys() >= set(match_ids))
        return [self.left[match_id][0] for match_id in match_ids]


async def start_calmly(live, **options):
    """A rated match on a 30-second clock, set up in real time. Ann is to move."""
    live.clock.speed = 1
    await live.start()
    await live.challenge("korridor", clock="30s", **options)
    if options.get("thread"):
        await live.until(lambda: live.channel.threads and live.boards(live.channel.threads[0]))
        live.channel = live.channel.threads[0]
    await live.play(*OPENINGS["korridor"])
    return Deadlines(live)


async def test_a_stall_an_unavailable_server_and_a_jumping_clock_cost_nothing(live):
    deadlines = await start_calmly(live)
    with live.discord.network.stalled():
        await live.let_pass(45)
    assert await deadlines.after(1) > [15]
    await live.play("e4")

    live.world.start_outage(live.guild)
    await live.let_pass(45)
    live.world.end_outage(live.guild)
    assert await deadlines.after(1) > [15]
    await live.play("e6")

    for jump, move in ((HOUR, "d4"), (-2 * HOUR, "d6")):
        live.clock.set_host_clock(jump)
        await live.let_pass(SLACK)
        await live.until(lambda: 10 < live.deadline() <= 30)
        await live.play(move)

    # The sweeps have gone on, though the host's clock has not caught up with itself.
    await live.until(lambda: live.mover() is live.ann)
    deadline = live.clock.host_time() + live.deadline()
    live.clock.speed = 10
    await live.sees("**bob** wins")
    [match] = await live.matches()
    assert match.result.ratings and match.ended_at >= deadline
    assert (live.discord.gateway.logins, live.discord.gateway.resumes) == (1, 0)


async def test_a_move_straight_after_a_restart_is_not_charged_for_the_downtime(live):
    live.clock.speed = 1
    await live.start()
    await live.challenge("korridor", clock="3+2")
    await live.play(*OPENINGS["korridor"])
    # Until the board is recorded as shown, the restart would stop the clock for that reason alone.
    await live.let_pass(SLACK)
    await live.restart(HOUR)
    await live.tap(live.ann, "e4")
    await live.sees("**bob** to move")
    [match] = await live.matches()
    assert min(match.clock.banks) > 100


async def test_a_locked_thread_stops_the_clock_and_the_match_goes_on_elsewhere(live):
    parent = live.channel
    deadlines = await start_calmly(live, thread=True)
    await live.let_pass(16)
    await live.sees("it is your turn")
    live.world.set_thread(live.channel.id, locked=True)
    live.channel = parent
    told = await live.sees("Type `/board` in another channel")
    assert set(live.pinged(told)) == {live.ann.id, live.bob.id}
    await live.let_pass(45)

    await live.slash(live.ann, "board")
    await live.until(lambda: deadlines.left)
    assert 0 < deadlines.left[1][-1] < 30
    await live.tap(live.ann, "e4")
    await live.sees("**bob** to move")
    assert len(live.notices("another channel")) == 1


async def test_after_downtime_each_has_what_was_left_from_their_own_redraw(live):
    """They share a channel, so Discord lets their boards through five at a time."""
    live.clock.speed = 1
    await live.start()
    for number in range(12):
        host, guest = live.member(f"host{number}"), live.member(f"guest{number}")
        await live.challenge("korridor", host, guest, clock="90s")
    await live.bot.stop(kill=True)
    had = [match.clock.began_at + 90 - live.clock.now() for match in await live.matches()]
    deadlines = Deadlines(live)
    live.clock.skip(HOUR)
    live.clock.speed = live.discord.rate_limits.speed = 5
    await live.start()
    await live.until(lambda: len(deadlines.left) == 12)
    assert min(map(min, deadlines.left.values())) > 0
    await live.until(
        lambda: all(max(deadlines.left[n]) > left - 3 * SLACK for n, left in enumerate(had, 1))
    )
    assert not any(match.result for match in await live.matches())


async def test_a_tap_does_not_wait_for_the_edits_of_a_busy_channel(live, monkeypatch):
    limits, spend = live.discord.rate_limits, live.discord.rate_limits.spend

    def never_refilled(request_line):
        limits.exhaust("edits", live.channel.id, 25)
        return spend(request_line)

    await live.start()
    tables = []
    for player in (live.ann, live.bob, live.cat, live.dan):
        # A person, since an AI that is quick enough has its reply shown in the answer to the tap.
        rival = live.member(f"rival{len(tables)}")
        await live.challenge("korridor", rival, player)
        tables.append((rival, player, await live.sees(f"**{rival.name}** to move")))
    monkeypatch.setattr(limits, "spend", never_refilled)
    live.env.backend.http_requests.clear()
    for rival, _player, _board in tables:
        await live.slash(rival, "move", move="e2")
    await live.until(lambda: limits.refused["edits"])

    # Every typed move is now held up. A tap on such a board brings it up to date by itself.
    for rival, player, board in tables:
        assert f"**{rival.name}** to move" in live.text(board)
        await live.answer(interactions.tap(live.env, player, board, live.buttons(board)["e2"]))
        await live.sees(f"**{player.name}** to move")
        await live.tap(player, "Fence", board)
        await live.until(lambda board=board: "Fence" not in live.buttons(board))
    assert not [each for each in live.env.backend.http_requests if "/messages/" in each.path]


async def test_clocks_run_while_taps_are_answered_though_the_probes_own_route_fails(live):
    await start_calmly(live)
    live.discord.failures.append(Failure("GET /users/*", 403, times=10**6))
    await live.let_pass(SLACK)
    heard = asyncio.create_task(live.sees("**bob** wins", seconds=120))
    live.clock.speed = 10
    while not heard.done():
        await live.slash(live.cat, "rules")
    assert await heard


async def test_a_stop_is_tidy_while_discord_hangs(live):
    await start_calmly(live)
    with live.discord.network.stalled():
        await live.until(lambda: "wait for Discord's gateway" in "".join(live.host.log))
        assert await live.bot.stop() == 0
