"""Each game's own command, such as `/wallgo`: a challenge, a game against the AI, or a lobby."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from bot.chat.common import wording
from bot.chat.common.choices import CLOCK, CLOCK_NAMES, RecordText, chosen_level
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, name_of
from bot.chat.common.layout import MOST_CHOICES
from bot.chat.common.permissions import check_can_be_challenged, check_can_play
from bot.chat.common.records import FILE_OPTION, brought_record
from bot.chat.matches.actions import open_here
from bot.clocks.controls import clocks_for
from bot.club.practice import EVEN
from bot.engine_list import EngineEntry
from bot.i18n import N_, _
from bot.matches import handicaps
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.seats import Engine, Player
from bot.matches.requests import Request
from bot.wording.words import SIDE_CHOICES
from engine.entry import Game
from engine.registry import GAMES, all_setups, make_setup
from engine.search.levels import LEVELS, NAMED_LEVELS

_LEVELS = {
    EVEN: N_("An even game, at my level"),
    **{level.value: name for level, name in wording.LEVEL_NAMES.items()},
    **{str(level.number): str(level.number) for level in LEVELS},
}
_SIDES = {side.value: SIDE_CHOICES[side] for side in SideKind}
_FIRST = {
    First.ME.value: N_("Me first"),
    First.LAST.value: N_("Me last"),
    First.RANDOM.value: N_("Random start"),
}


@dataclass(frozen=True, slots=True)
class Command:
    """A command's options. What is left out comes from the server's settings."""

    game: str
    opponent: discord.User | discord.Member | None = None
    ai: str | None = None
    players: int | None = None
    first: str | None = None
    side: str | None = None
    handicap: str | None = None
    clock: str | None = None
    thread: bool | None = None
    record: str | None = None
    rules: str | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)
    file: discord.Attachment | None = None


def add_commands(entries: Sequence[EngineEntry] = ()) -> None:
    """It replaces those that there are, so that they offer these engines."""
    for game in GAMES.values():
        plays = (it for it in entries if any(s.game == game.name for s in it.plays or all_setups()))
        _add_command(game, _opponents([Engine(entry.name) for entry in plays]))


def _opponents(engines: Sequence[Engine]) -> dict[str, str]:
    choices = _LEVELS | {engine.value: wording.ai_name(engine) for engine in engines}
    if len(choices) > MOST_CHOICES:  # The named levels give up their numbers.
        for level in NAMED_LEVELS:
            del choices[str(level.number)]
    return choices


def _add_command(game: Game, opponents: Mapping[str, str]) -> None:
    """With the options that every game has, and the game's own among them."""
    seats = app_commands.Range[int, min(game.player_counts), max(game.player_counts)]
    clocks = {name: label for name, label in CLOCK_NAMES.items() if name in clocks_for(game.name)}
    options: dict[str, tuple[object, str | Option]] = {
        "opponent": (discord.User, N_("The person to challenge")),
        "ai": (str, Option(N_("Play the AI at this level, in every other seat"), opponents)),
        "players": (seats, N_("The number of seats")),
        "first": (str, Option(N_("When you move (random unless you choose)"), _FIRST)),
        **({"rules": (str, Option(game.rule_sets_help, game.rule_sets))} if game.rule_sets else {}),
        **{switch.word: (bool, switch.help) for switch in game.switches},
        "clock": (str, Option(CLOCK.description, clocks)),
        "side": (str, Option(N_("Share a seat: in pairs, or as the whole channel"), _SIDES)),
        "handicap": (str, N_("Help for the weaker player: a number, or auto for an even game")),
        "thread": (bool, N_("Play in a new thread")),
        "record": (RecordText, N_("Start from this pasted game record or position")),
        "file": (discord.Attachment, FILE_OPTION),
    }

    @app_commands.rename(record="from")
    async def play(ctx: Context, **chosen: Any) -> None:
        given = {switch.word: chosen.pop(switch.word) for switch in game.switches}
        switches = {word: is_on for word, is_on in given.items() if is_on is not None}
        await open_match(ctx, Command(game.name, **chosen, switches=switches))

    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, (kind, _option) in options.items()
    ]
    vars(play)["__signature__"] = Signature(
        [Parameter("ctx", Parameter.POSITIONAL_ONLY), *parameters]
    )
    command(game.name, game.invitation, **{name: it for name, (_kind, it) in options.items()})(play)


add_commands()


async def open_match(ctx: Context, asked: Command) -> None:
    guild_id = ctx.club_id
    server = await ctx.services.preferences.of_server(guild_id)
    can_have_thread = guild_id is not None and isinstance(
        ctx.interaction.channel, discord.TextChannel
    )
    thread = can_have_thread and (server.threads if asked.thread is None else asked.thread)
    await check_can_play(ctx, new_thread=thread)
    seats = 2 if asked.side else asked.players or 2
    usual = make_setup(asked.game, seats, asked.rules, asked.switches)
    request = Request(
        game=asked.game,
        club_id=guild_id,
        opponent=await _invitee(ctx, asked.opponent) if asked.opponent else None,
        ai=await chosen_level(ctx, asked.ai, asked.game) if asked.ai else None,
        players=asked.players,
        first=First(asked.first or First.RANDOM),
        side=SideKind(asked.side) if asked.side else None,
        handicap=handicaps.read(asked.handicap, asked.game),
        clock=asked.clock,
        rules=asked.rules,
        switches=asked.switches,
        record=await brought_record(asked.record, asked.file, usual),
        by_code=guild_id is None,
    )
    await open_here(ctx, request, thread=thread)


async def _invitee(ctx: Context, opponent: discord.User | discord.Member) -> Player:
    if opponent.bot:
        raise Denied(_("Bots cannot be challenged. To play me, use the option `ai`."))
    if ctx.club_id is None:
        return Player.person(opponent.id, name_of(opponent))
    if opponent.id != ctx.user_id and not isinstance(opponent, discord.Member):
        raise Denied(_("That person is not in this server."))
    if isinstance(opponent, discord.Member):
        await check_can_be_challenged(ctx, opponent)
    return Player.person(opponent.id, name_of(opponent))
