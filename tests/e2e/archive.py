"""Matches put straight into the store, for tests that need more than can be tapped out."""

import random
from copy import copy

from bot.boards.delivery import Delivery
from bot.boards.model import Board
from bot.boards.store import BoardStore
from bot.matches import lobby, turns
from bot.matches.changes import Changes
from bot.matches.parts.options import First, Options
from bot.matches.parts.seats import Departure, Player
from bot.places import Place
from engine.search.levels import Level
from tests.e2e.test_whole_games import choose_move


def player(seat):
    """A member or a user, or the name of an AI level."""
    return Player.ai(Level(seat)) if isinstance(seat, str) else Player.person(seat.id, seat.name)


async def begin(store, guild_id, channel_id, game, seats, moves=0, seed=0):
    """A running match after some random moves, or a finished one if they run out first."""
    options = Options(game, players=len(seats), first=First.ME)
    draft = lobby.draft(guild_id, options, list(map(player, seats)), store.now())
    started = lobby.start(draft, store.now()).with_players(draft.players)

    def play(match, now):
        rng = random.Random(seed)
        while match.turn and len(match.moves) < moves:
            match = turns.play(match, match.position, choose_move(match.state, rng), now)
        return match

    async def add_board(conn, match):
        owner = None if guild_id else next(p.user_id for p in match.players if p.user_id)
        board = Board(place=Place(guild_id, channel_id), user_id=owner)
        await BoardStore(store.db, store._scheduler).add(conn, match, board, leased=True)

    return await unheard(store).change(
        (await unheard(store).create(started, None, add_board)).id, play
    )


def unheard(store):
    """The same store with no listeners, so that no board is drawn and no AI moves."""
    quiet = copy(store)
    quiet.changes = Changes()
    quiet.followers = [f for f in store.followers if not isinstance(f.__self__, Delivery)]
    return quiet


async def end(store, match, *losers):
    """These seats resign, in this order."""
    for seat in losers:
        match = await unheard(store).change(
            match.id, lambda m, now, seat=seat: turns.depart(m, seat, Departure.RESIGNED, now)
        )
    return match


async def running(club, game, *seats, moves=0, seed=0, channel=None):
    store, channel = club.env.bot.services.store, channel or club.channel
    guild_id = club.env.backend.get_channel(channel.id).guild_id
    return await begin(store, guild_id, channel.id, game, seats, moves, seed)


async def finished(club, game, *seats, losers=None, moves=4, seed=0, channel=None):
    """Unless `losers` says otherwise, the seats finish in their order."""
    match = await running(club, game, *seats, moves=moves, seed=seed, channel=channel)
    if match.result:
        return match
    return await end(club.env.bot.services.store, match, *(losers or range(len(seats), 1, -1)))
