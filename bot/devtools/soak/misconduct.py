"""The faults of the soak that befall one player's turn, or that the player brings about."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

from discord import Permissions
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import until
from bot.devtools.simulation.web_client import WebClient
from bot.devtools.soak.faults import LONG, Fault
from bot.devtools.soak.games import UNREACHABLE, Game, Go, Plan, Player
from bot.devtools.soak.referee import MOST_LAG, PROBE, TOLERANCE, Sent
from bot.times import MINUTE

CLAIM_AFTER = 10 * MINUTE
_LAST_LOOK = 6
_COUNTDOWN = re.compile(r"<t:(\d+):R>")


def faults(games: list[Game], for_claims: list[Game], random: Random) -> list[Fault]:
    def fault(
        name: str, weight: float, plan: Plan, among: list[Game], who: Callable[[Player], object]
    ) -> Fault:
        async def strike() -> bool:
            free = [game for game in among if not game.plan and any(map(who, game.players))]
            if not free:
                return False
            struck = asyncio.get_running_loop().create_future()
            game = random.choice(free)
            game.plan = wish = (who, plan, struck)
            if not await until(lambda: game.plan is not wish):
                game.plan = None
                return False
            return bool(await struck)

        return Fault(name, weight, None, strike)

    short = [game for game in games if game.options.get("clock") == "30s"]
    threads = [game for game in games if game.options.get("thread")]
    return [
        fault("late move", 14, _move_late, short, bool),
        fault("move in the last second", 6, _move_just_in_time, short, bool),
        fault("slow line", 10, _lag, games, _on_a_page),
        fault("page closed", 4, _stay_away, short, _on_a_page),
        fault("own board deleted", 4, _delete_board, short, _in_a_server),
        fault("thread locked", 3, _lock_thread, threads, bool),
        fault("bot shut out of a channel", 2, _shut_out, short, _in_a_server),
        fault("claim, place deleted", 0, partial(_claim, True), for_claims[:1], _in_a_server),
        fault("claim, place locked", 0, partial(_claim, False), for_claims[1:], _in_a_server),
    ]


def _on_a_page(player: Player) -> bool:
    return player.browser is not None


def _in_a_server(player: Player) -> bool:
    return player.browser is None and player.guild_id is not None


async def _use_at_most(go: Go, seconds: float) -> bool:
    referee = go.game.stage.referee
    while (left := seconds - referee.most(go.turn, referee.now())) > 0:
        if not await go.wait(left):
            return False
    return True


async def _move_just_in_time(go: Go) -> bool:
    if await _use_at_most(go, go.turn.allowed - TOLERANCE - 0.5):
        await go.move(typed=True)
    return bool(go.turn.sent)


async def _move_late(go: Go) -> bool:
    """By the countdown that the player sees, since the loss follows within two seconds."""
    await _use_at_most(go, go.turn.allowed - _LAST_LOOK)
    while (left := await _look_again(go)) is None or left > _LAST_LOOK:
        if not await go.wait(1 if left is None else left - _LAST_LOOK + 1):
            return False
    go.turn.countdown = (go.game.stage.clock.now(), left)
    if await go.wait(left + TOLERANCE):
        await go.move(typed=True)
    return bool(go.turn.sent)


async def _look_again(go: Go) -> float | None:
    """At most how many seconds a new page shows, or the board after half a move."""
    game, player, times_shown = go.game, go.player, len(go.turn.shown)
    if player.browser:
        with suppress(*UNREACHABLE):
            browser = WebClient(game.stage.http, player.browser.address, player.browser.secret)
            page = await browser.watch(go.match.id)
            await page.raw.close()
            if page.view.get("ticking") == go.match.turn:
                return float(page.view["players"][page.view["ticking"] - 1]["seconds"])
    elif (tap := game.choose(player, go.match)) and not tap.move:
        await game.answer(player, player.table.send(tap))
        message = game.env.backend.messages[tap.board.channel_id].get(tap.board.message_id)
        found = message and _COUNTDOWN.search(interactions.text(game.env, message))
        left = int(found[1]) + 1 - game.stage.clock.host_time() if found else -1
        if len(go.turn.shown) > times_shown and 0 < left <= go.turn.allowed:
            return left
    return None


async def _lag(go: Go) -> bool:
    await go.wait(2)
    await go.move(lag=go.game.random.uniform(2, MOST_LAG + 2))
    return bool(go.turn.sent)


async def _stay_away(go: Go) -> bool:
    go.player.is_away = True
    await go.wait()
    return True


async def _delete_board(go: Go) -> bool:
    game, stage = go.game, go.game.stage
    if not (await go.wait(2) and (tap := game.choose(go.player, go.match))):
        return False
    with stage.hiding(f"channel {go.player.table.channel.id}"):
        game.env.backend.delete_message(tap.board.channel_id, tap.board.message_id)
    return await _stay_away(go)


async def _lock_thread(go: Go) -> bool:
    """Half the time, the player brings the board out of it."""
    game, stage, channel = go.game, go.game.stage, go.player.table.channel.id
    tap = game.choose(go.player, go.match)
    if tap is None or tap.board.channel_id == channel:
        return False
    with stage.hiding(f"channel {channel}", notice=PROBE):
        stage.discord.world.set_thread(tap.board.channel_id, locked=True)
        await go.wait(game.random.uniform(*LONG))
    with stage.referee.trouble(f"channel {channel}", needs_redraw=True):
        if game.random.random() < 0.5:
            await game.answer(go.player, game.slash(go.player, "board"))
        stage.discord.world.set_thread(tap.board.channel_id, locked=False)
    return True


async def _shut_out(go: Go) -> bool:
    backend, channel = go.game.env.backend, go.player.table.channel.id
    with go.game.stage.hiding(f"channel {channel}", notice=PROBE):
        backend.set_overwrite(channel, _blind(backend.bot_user.id))
        await go.wait(go.game.random.uniform(*LONG))
        backend.delete_overwrite(channel, backend.bot_user.id)
    return True


async def _claim(deleted: bool, go: Go) -> bool:
    """The player stays away. To the referee, the wait for a claim is a turn of ten minutes."""
    game, turn, now = go.game, go.turn, go.game.stage.clock.now
    backend, channel, waiting = game.env.backend, go.player.table.channel.id, game.players[0]
    turn.began, turn.allowed = (turn.shown[0], now() + PROBE), CLAIM_AFTER
    if deleted:
        backend.delete_channel(channel)
    else:
        backend.set_overwrite(channel, _blind(go.player.person.id))
    go.player.table.boards.clear()
    game.leaves_after, button = 0, f"claim:{go.match.id}:1"
    while await go.wait(1):
        stop = game.books.matches[go.match.id].clock.stop
        if stop and stop.is_overdue and not turn.sent:
            turn.sent, turn.arrived = [Sent(now())], now()
        for message in list(backend.messages[waiting.table.channel.id].values()):
            if any(each["custom_id"] == button for each in interactions.buttons(game.env, message)):
                sent = interactions.tap(game.env, waiting.person, message, button)
                await game.answer(waiting, sent)
    return True


def _blind(user_id: int) -> Overwrite:
    return Overwrite(user_id, OverwriteType.MEMBER, deny=Permissions(view_channel=True).value)
