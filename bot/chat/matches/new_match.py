"""Each game's own command, such as `/wallgo`: a challenge, a game against the AI, or a lobby."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.chat.common.choices import AI_CHOICES, RecordText, chosen_level, clock_choices
from bot.chat.common.context import Context, name_of, serve
from bot.chat.common.errors import Denied
from bot.chat.common.permissions import check_can_be_challenged, check_can_play
from bot.chat.common.records import FILE_OPTION, brought_record
from bot.chat.matches.actions import open_here
from bot.i18n import N_, _
from bot.matches.parts.options import First
from bot.matches.parts.seats import Player
from bot.matches.requests import Request
from engine.entry import Game
from engine.registry import GAMES, make_setup

_DESCRIPTIONS = {
    "opponent": N_("The person to challenge"),
    "ai": N_("Play the AI at this level, in every other seat"),
    "players": N_("The number of seats"),
    "first": N_("When you move (random unless you choose)"),
    "clock": N_("The time for each move, or for the whole game"),
    "thread": N_("Play in a new thread"),
    "record": N_("Start from this pasted game record or position"),
    "file": FILE_OPTION,
}
_CHOICES = {
    "ai": AI_CHOICES,
    "first": [
        Choice(name=N_("Me first"), value=First.ME.value),
        Choice(name=N_("Me last"), value=First.LAST.value),
        Choice(name=N_("Random start"), value=First.RANDOM.value),
    ],
}


@dataclass(frozen=True, slots=True)
class Command:
    """A command's options. What is left out comes from the server's settings."""

    game: str
    opponent: discord.User | discord.Member | None = None
    ai: str | None = None
    players: int | None = None
    first: str | None = None
    clock: str | None = None
    thread: bool | None = None
    record: str | None = None
    rules: str | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)
    file: discord.Attachment | None = None


def _command_for(game: Game) -> app_commands.Command[Any, ..., None]:
    """With the options that every game has, and the game's own among them."""
    own = {"rules": game.rule_sets_help} if game.rule_sets else {}
    own |= {switch.word: switch.help for switch in game.switches}
    kinds = {
        "opponent": discord.User,
        "ai": str,
        "players": app_commands.Range[int, min(game.player_counts), max(game.player_counts)],
        "first": str,
        **{name: str if name == "rules" else bool for name in own},
        "clock": str,
        "thread": bool,
        "record": RecordText,
        "file": discord.Attachment,
    }
    choices = {**_CHOICES, "clock": clock_choices(game.name)}
    if game.rule_sets:
        choices["rules"] = [Choice(name=name, value=word) for word, name in game.rule_sets.items()]

    @app_commands.describe(**_DESCRIPTIONS, **own)
    @app_commands.choices(**choices)
    @app_commands.rename(record="from")
    async def play(interaction: discord.Interaction[Any], **options: Any) -> None:
        given = {switch.word: options.pop(switch.word) for switch in game.switches}
        switches = {word: is_on for word, is_on in given.items() if is_on is not None}
        async with serve(interaction) as ctx:
            await open_match(ctx, Command(game.name, **options, switches=switches))

    # discord.py reads a command's options from its callback's signature.
    parameters = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in kinds.items()
    ]
    first = Parameter("interaction", Parameter.POSITIONAL_ONLY)
    vars(play)["__signature__"] = Signature([first, *parameters])
    return app_commands.Command(name=game.name, description=game.invitation, callback=play)


COMMANDS = [_command_for(game) for game in GAMES.values()]


async def open_match(ctx: Context, command: Command) -> None:
    guild_id = ctx.club_id
    server = await ctx.services.preferences.of_server(guild_id)
    can_have_thread = guild_id is not None and isinstance(
        ctx.interaction.channel, discord.TextChannel
    )
    thread = can_have_thread and (server.threads if command.thread is None else command.thread)
    await check_can_play(ctx, new_thread=thread)
    usual = make_setup(command.game, command.players or 2, command.rules, command.switches)
    request = Request(
        game=command.game,
        club_id=guild_id,
        opponent=await _invitee(ctx, command.opponent) if command.opponent else None,
        ai=await chosen_level(ctx, command.ai, command.game) if command.ai else None,
        players=command.players,
        first=First(command.first or First.RANDOM),
        clock=command.clock,
        rules=command.rules,
        switches=command.switches,
        record=await brought_record(command.record, command.file, usual),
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
