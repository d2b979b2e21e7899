"""`/wallgo` and `/korridor`: a challenge, a game against the AI, or a lobby."""

from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.chat import wording
from bot.chat.choices import RecordText
from bot.chat.context import Context, serve
from bot.chat.errors import Denied
from bot.chat.match_actions import answer_with_board
from bot.chat.permissions import check_can_play
from bot.coach import fair_play
from bot.i18n import N_, _, language_of
from bot.matches import clocks, lobby
from bot.matches.limits import AI_GAMES_PER_HOUR, CHALLENGES_PER_HOUR
from bot.matches.model import First, Options, Player
from engine.record import read_record
from engine.registry import GAMES, KORRIDOR, WALLGO, make_setup
from engine.search.levels import Level

_DESCRIPTIONS = {
    "opponent": N_("The person to challenge"),
    "ai": N_("Play the AI at this level, in every other seat"),
    "players": N_("The number of seats"),
    "first": N_("When you move (random unless you choose)"),
    "clock": N_("The time for each move"),
    "thread": N_("Play in a new thread"),
    "record": N_("Start from this pasted game record"),
}
_CHOICES = {
    "ai": [Choice(name=name, value=level.value) for level, name in wording.LEVEL_NAMES.items()],
    "first": [
        Choice(name=N_("Me first"), value=First.ME.value),
        Choice(name=N_("Me last"), value=First.LAST.value),
        Choice(name=N_("Random start"), value=First.RANDOM.value),
    ],
    "clock": [
        Choice(name=N_("No clock"), value="off"),
        Choice(name=N_("Live: 30 seconds"), value="30s"),
        Choice(name=N_("Live: 90 seconds, as on TV"), value="90s"),
        Choice(name=N_("Live: 5 minutes"), value="5m"),
        Choice(name=N_("Slow: 1 day"), value="1d"),
        Choice(name=N_("Slow: 2 days"), value="2d"),
    ],
}


@dataclass(frozen=True, slots=True)
class Request:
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


@app_commands.command(name="wallgo", description=N_("Play Wall Go with friends or the AI"))
@app_commands.describe(
    **_DESCRIPTIONS,
    rules=N_("The rules of the TV show, or the free rules of the web version"),
    breaker=N_("Let each player break one wall (on by default for three or four)"),
)
@app_commands.choices(
    **_CHOICES, rules=[Choice(name=name, value=key) for key, name in wording.RULE_SET_NAMES.items()]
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
) -> None:
    async with serve(interaction) as ctx:
        shared = (opponent, ai, players, first, clock, thread, record)
        await open_match(ctx, Request(WALLGO.name, *shared, rules, breaker))


@app_commands.command(
    name="korridor",
    description=N_("Play Korridor with friends or the AI"),
)
@app_commands.describe(**_DESCRIPTIONS)
@app_commands.choices(**_CHOICES)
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
) -> None:
    async with serve(interaction) as ctx:
        request = Request(KORRIDOR.name, opponent, ai, players, first, clock, thread, record)
        await open_match(ctx, request)


async def open_match(ctx: Context, request: Request) -> None:
    options = await _options(ctx, request)
    check_can_play(ctx, new_thread=options.thread)
    players = [ctx.player]
    if request.opponent:
        players.append(_invitation(ctx, request.opponent))
    if request.opponent or request.ai:
        both = request.opponent and request.ai
        fewest = min(n for n in GAMES[request.game].player_counts if n > (2 if both else 1))
        options = replace(options, players=options.players or fewest)
    if request.ai and options.players:
        if options.players == len(players):
            raise Denied(_("You and your opponent fill both seats, so there is none for the AI."))
        players += [Player(level=Level(request.ai))] * (options.players - len(players))
        spend_ai_game(ctx)
    now = ctx.services.store.now()
    match = lobby.draft(ctx.interaction.guild_id, ctx.channel_id, options, players, now)
    if request.ai and not request.opponent:
        match = lobby.start(match, now)
    await ctx.services.steward.open(
        match, lambda made: answer_with_board(ctx, made, anew=True), ctx.fingerprint
    )


def spend_ai_game(ctx: Context) -> None:
    if not ctx.services.ai_games.spend(ctx.user_id):
        raise Denied(
            _(
                "You can start {limit} games against the AI in an hour. Try again in a minute."
            ).format(limit=AI_GAMES_PER_HOUR)
        )


def _invitation(ctx: Context, opponent: discord.User | discord.Member) -> Player:
    if opponent.bot:
        raise Denied(_("Bots cannot be challenged. To play me, use the option `ai`."))
    if opponent.id == ctx.user_id:
        raise Denied(_("You cannot challenge yourself. To practise, use the option `ai`."))
    if ctx.interaction.guild_id is None:
        raise Denied(_("Challenge people in a server. Here you can play the AI."))
    if not isinstance(opponent, discord.Member):
        raise Denied(_("That person is not in this server."))
    if not ctx.services.challenges.spend(ctx.user_id):
        raise Denied(
            _("You can send {limit} challenges in an hour. Try again in a minute.").format(
                limit=CHALLENGES_PER_HOUR
            )
        )
    return Player(opponent.id, opponent.display_name, invited=True)


async def _options(ctx: Context, request: Request) -> Options:
    interaction = ctx.interaction
    server = await ctx.services.preferences.of_server(interaction.guild_id)
    can_have_thread = isinstance(interaction.channel, discord.TextChannel)
    usual_rules = server.rules if server.rules in GAMES[request.game].rule_sets else None
    options = Options(
        game=request.game,
        players=request.players,
        rules=request.rules or usual_rules,
        breaker=request.breaker,
        first=First(request.first or First.RANDOM),
        clock=clocks.CLOCKS[request.clock] if request.clock else server.clock,
        thread=can_have_thread and (server.threads if request.thread is None else request.thread),
        language=language_of(interaction.guild_locale or interaction.locale),
    )
    make_setup(options.game, options.players or 2, options.rules, options.breaker)
    return await _from_record(ctx, request, options) if request.record else options


async def _from_record(ctx: Context, request: Request, options: Options) -> Options:
    record = read_record(request.record or "")
    setup, states = record.setup, list(record.states())
    if setup.game != request.game:
        raise Denied(
            _("That record is of another game. Use `/{game}` for it.").format(game=setup.game)
        )
    for option in ("players", "rules", "breaker"):
        if getattr(request, option) not in (None, getattr(setup, option)):
            raise Denied(
                _("The option `{option}` disagrees with the record, which says `{setup}`.").format(
                    option=option, setup=setup
                )
            )
    if states[-1].outcome:
        raise Denied(_("That game is over. Leave out its last moves to play on from earlier."))
    await fair_play.check_may_study(ctx.services.store, ctx.user_id, states)
    opening = tuple(map(str, record.moves))
    return replace(
        options, players=setup.players, rules=setup.rules, breaker=setup.breaker, opening=opening
    )
