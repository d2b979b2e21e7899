"""The managers' screen for the standing game."""

import discord

from bot.boards.model import Board
from bot.chat.club.managers import back, is_id, manager, server_of
from bot.chat.common import wording
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.dialogs import confirm
from bot.chat.common.layout import Among, Button, Card, Chooser, Part, Screen, Style, address
from bot.chat.common.permissions import NAMES, channels_instead, needed_to_play
from bot.chat.common.routes import route
from bot.clocks.controls import CLOCKS
from bot.crowds import standing
from bot.crowds.standing import StandingGame
from bot.i18n import _
from bot.places import Place
from engine.registry import GAMES


def climb(game: StandingGame) -> str:
    level = _("now at level {level}") if game.match_id else _("stopped at level {level}")
    facts = [level.format(level=game.level)]
    if game.highest:
        facts.insert(0, _("Highest level beaten: **{level}**").format(level=game.highest))
    facts.append(_("{wins} won, {losses} lost").format(wins=game.wins, losses=game.losses))
    return " · ".join(facts)


async def in_stats(ctx: Context, club_id: int) -> str:
    games = await ctx.services.crowds.standing.of(club_id)
    lines = [
        f"🏔️ {wording.game_title(game)} · {climb(games[game])}" for game in GAMES if game in games
    ]
    return "\n".join([f"**{_('Standing game')}**", *lines]) if lines else ""


@route("standing")
async def home(ctx: Context) -> None:
    await _show(ctx)


@route("standing-set-up")
async def set_up(ctx: Context, game: str) -> None:
    await _show(ctx, "", _chooser(_known(game)))


@route("standing-channel")
async def choose_channel(ctx: Context, game: str) -> None:
    channel = await _channel(ctx, "".join(ctx.chosen))
    paces = [
        Button(
            wording.clock(CLOCKS[it]),
            address("standing-start", game, channel.id, it),
            Style.success,
        )
        for it in standing.CLOCKS
    ]
    await _show(ctx, "", _chooser(_known(game), channel.id), paces)


@route("standing-start")
async def start(ctx: Context, game: str, channel_id: str, clock: str) -> None:
    who, channel = manager(ctx), await _channel(ctx, channel_id)
    if clock not in standing.CLOCKS:
        raise outdated_button()
    board = Board(place=Place(who.club_id, channel.id), language=ctx.public_language)
    await ctx.services.crowds.standing.start(who, _known(game), clock, board)
    await _show(ctx, _("The standing game has begun in {channel}.").format(channel=channel.mention))


@route("standing-ask-stop")
async def ask_stop(ctx: Context, game: str) -> None:
    manager(ctx)
    question = _(
        "Stop the standing game? Its present match ends with no result. Its level is kept."
    )
    yes = Button(_("Stop"), address("standing-stop", _known(game)), Style.danger)
    await confirm(ctx, question, yes=yes, otherwise=address("standing"))


@route("standing-stop")
async def stop(ctx: Context, game: str) -> None:
    await ctx.services.crowds.standing.stop(manager(ctx), _known(game))
    await _show(ctx, _("Done."))


async def _show(ctx: Context, done: str = "", *controls: Part) -> None:
    club_id, crowds = manager(ctx).club_id, ctx.services.crowds
    games, places = await crowds.standing.of(club_id), await crowds.votes.running_in(club_id)
    cards = []
    for game in GAMES:
        own, title = games.get(game), wording.game_title(game)
        button = Button(_("Start {game}").format(game=title), address("standing-set-up", game))
        text = f"**{title}**"
        if own and own.match_id:
            button = Button(_("Stop {game}").format(game=title), address("standing-ask-stop", game))
            text += f" · <#{places[own.match_id].id}>" if own.match_id in places else ""
        cards.append(Card(f"{text}\n-# {climb(own) if own else _('Off')}", button))
    about = _(
        "A channel plays the AI by vote, one game after another: a level higher after a win, "
        "and lower after a loss. It stops when nobody votes for three days."
    )
    heading = f"### {_('Standing game')}\n{about}"
    await ctx.show_privately(Screen([heading, done and f"✅ {done}", *cards, *controls, [back()]]))


def _known(game: str) -> str:
    if game not in GAMES:
        raise outdated_button()
    return game


def _chooser(game: str, *chosen: int) -> Chooser:
    label = _("The channel for {game}").format(game=wording.game_title(game))
    return Chooser(address("standing-channel", game), label, Among.TEXT_CHANNELS, chosen)


async def _channel(ctx: Context, number: str) -> discord.TextChannel:
    """One in which a match can be played."""
    guild = server_of(ctx)
    channel = guild.get_channel(int(number)) if is_id(number) else None
    if not isinstance(channel, discord.TextChannel):
        raise Denied(_("That channel no longer exists."))
    listed = (await ctx.services.preferences.of_server(guild.id)).places
    if allowed := channels_instead(guild, channel, listed):
        text = _("In this server, games start only in {channels}.")
        raise Denied(text.format(channels=" ".join(f"<#{id_}>" for id_ in allowed)))
    granted, needed = (
        channel.permissions_for(guild.me),
        needed_to_play(in_thread=False, new_thread=False),
    )
    if missing := [_(NAMES[name]) for name in needed if not getattr(granted, name)]:
        text = _("I cannot post there without these permissions: **{permissions}**.")
        raise Denied(text.format(permissions=", ".join(missing)))
    return channel
