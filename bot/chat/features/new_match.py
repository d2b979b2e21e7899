"""`/wallgo` and `/korridor`: a challenge, a game against the AI, or a lobby."""

from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.chat import wording
from bot.chat.choices import AI_CHOICES, RecordText, chosen_level, clock_choices
from bot.chat.context import Context, serve
from bot.chat.errors import Denied
from bot.chat.match_actions import open_here
from bot.chat.permissions import check_can_be_challenged, check_can_play
from bot.chat.records import FILE_OPTION, brought_record
from bot.i18n import N_, _
from bot.matches.model import First, Player
from bot.matches.requests import Request
from engine.registry import KORRIDOR, WALLGO, make_setup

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
    breaker: bool | None = None
    file: discord.Attachment | None = None


@app_commands.command(name="wallgo", description=N_("Play Wall Go with friends or the AI"))
@app_commands.describe(
    **_DESCRIPTIONS,
    rules=N_("The rules of the TV show, or the free rules of the web version"),
    breaker=N_("Let each player break one wall (on by default for three or four)"),
)
@app_commands.choices(
    **_CHOICES,
    clock=clock_choices(WALLGO.name),
    rules=[Choice(name=name, value=key) for key, name in wording.RULE_SET_NAMES.items()],
)
@app_commands.rename(record="from")
async def wallgo(
    interaction: discord.Interaction[Any],
    opponent: discord.User | None = None,
    ai: str | None = None,
    players: app_commands.Range[int, 2, 4] | None = None,
    first: str | None = None,
    rules: str | None = None,
    breaker: bool | None = None,
    clock: str | None = None,
    thread: bool | None = None,
    record: RecordText | None = None,
    file: discord.Attachment | None = None,
) -> None:
    async with serve(interaction) as ctx:
        shared = (opponent, ai, players, first, clock, thread, record)
        await open_match(ctx, Command(WALLGO.name, *shared, rules, breaker, file))


@app_commands.command(
    name="korridor",
    description=N_("Play Korridor with friends or the AI"),
)
@app_commands.describe(**_DESCRIPTIONS)
@app_commands.choices(**_CHOICES, clock=clock_choices(KORRIDOR.name))
@app_commands.rename(record="from")
async def korridor(
    interaction: discord.Interaction[Any],
    opponent: discord.User | None = None,
    ai: str | None = None,
    players: app_commands.Range[int, 2, 4] | None = None,
    first: str | None = None,
    clock: str | None = None,
    thread: bool | None = None,
    record: RecordText | None = None,
    file: discord.Attachment | None = None,
) -> None:
    async with serve(interaction) as ctx:
        command = Command(
            KORRIDOR.name, opponent, ai, players, first, clock, thread, record, file=file
        )
        await open_match(ctx, command)


async def open_match(ctx: Context, command: Command) -> None:
    guild_id = ctx.club_id
    server = await ctx.services.preferences.of_server(guild_id)
    can_have_thread = guild_id is not None and isinstance(
        ctx.interaction.channel, discord.TextChannel
    )
    thread = can_have_thread and (server.threads if command.thread is None else command.thread)
    await check_can_play(ctx, new_thread=thread)
    usual = make_setup(command.game, command.players or 2, command.rules, command.breaker)
    request = Request(
        game=command.game,
        guild_id=guild_id,
        opponent=await _invitee(ctx, command.opponent) if command.opponent else None,
        ai=await chosen_level(ctx, command.ai, command.game) if command.ai else None,
        players=command.players,
        first=First(command.first or First.RANDOM),
        clock=command.clock,
        rules=command.rules,
        breaker=command.breaker,
        record=await brought_record(command.record, command.file, usual),
        by_code=guild_id is None,
    )
    await open_here(ctx, request, thread=thread)


async def _invitee(ctx: Context, opponent: discord.User | discord.Member) -> Player:
    if opponent.bot:
        raise Denied(_("Bots cannot be challenged. To play me, use the option `ai`."))
    if ctx.club_id is None:
        return Player(opponent.id, opponent.display_name)
    if opponent.id != ctx.user_id and not isinstance(opponent, discord.Member):
        raise Denied(_("That person is not in this server."))
    if isinstance(opponent, discord.Member):
        await check_can_be_challenged(ctx, opponent)
    return Player(opponent.id, opponent.display_name)
