"""Casting a vote. Every step of it is answered in private."""

from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from bot.chat.common import wording
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.dialogs import confirm
from bot.chat.common.layout import Button, Part, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.crowds import proposals
from bot.chat.crowds.screens import state_of_the_vote, vote_button
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY, Looks, Prompt, UnknownStep
from bot.chat.matches.screens.board import position_text
from bot.crowds import rules, words
from bot.crowds.rules import RESIGN, Tally
from bot.crowds.votes import Cast
from bot.i18n import _, spoken
from bot.matches import turns
from bot.matches.model import Match
from bot.places import Place
from bot.refusals import Outdated, Refused

_STEPS_REMEMBERED = 300
_steps: LRUCache[object, tuple[Prompt, list[list[Button]]]] = LRUCache(_STEPS_REMEMBERED)
"""Many voters take the same steps."""


async def running_here(ctx: Context) -> list[Match]:
    """The crowds' matches in this channel and its threads, but for any in which the caller sits."""
    votes = ctx.services.crowds.votes
    found = await votes.running_in(ctx.club_id, ctx.channel_id)
    matches = [(await votes.recent.get(match_id)).match for match_id in found]
    return [match for match in matches if not match.seat_of(ctx.user_id)]


async def open_to_caller(ctx: Context, matches: Sequence[Match], *, or_why: bool) -> list[Match]:
    """Those in which a typed vote would count. With `or_why`, it refuses if there is none."""
    found, refusals = [], []
    for match in matches:
        try:
            votes = ctx.services.crowds.votes
            await votes.check_may_vote(ctx.user_id, match, match.position, ctx.club_id)
            rules.check_was_shown(match, ctx.caller.at or ctx.services.now())
            found.append(match)
        except Refused as refusal:
            refusals.append(refusal)
    if or_why and refusals and not found:
        raise refusals[0]
    return found


async def admit(ctx: Context, match: Match) -> None:
    """For someone who opens the touch board from a crowd's channel."""
    if match.seats.crowds:
        with suppress(Denied):
            _match, place = await _here(ctx, match.id)
            await ctx.services.crowds.votes.admit(ctx.caller, match, place)


def resign_button(match: Match, user_id: int) -> list[Button]:
    button = Button(_("Vote to resign"), address("ask-vote-resign", match.id), Style.danger)
    return [button] if match.crowd and not match.seat_of(user_id) else []


@route("vote")
async def open_ballot(ctx: Context, match_id: int) -> None:
    """It names no position, so one private message serves for the whole game."""
    (match, place), votes = await _here(ctx, match_id), ctx.services.crowds.votes
    turns.check_running(match)
    side = await votes.check_may_vote(ctx.user_id, match, match.position, place.club_id)
    is_secret = not rules.shows_proposals(match, place.club_id)
    is_told = is_secret and rules.shows_proposals(match, place.club_id, side)
    if is_told and (tally := await votes.tally(match)).votes:
        await ctx.show_privately(await _proposals(ctx, match, tally))
    else:
        await ctx.show_privately(await _ballot(ctx, match, ""))


@route("ballot")
async def fill_in(ctx: Context, match_id: int, position: int, step: str) -> None:
    (match, place), votes = await _here(ctx, match_id, position), ctx.services.crowds.votes
    try:
        if step.startswith(PLAY):
            cast = await votes.cast(ctx.caller, match_id, position, step.removeprefix(PLAY), place)
            await ctx.show_privately(await _receipt(ctx, cast))
            return
        await votes.check_may_vote(ctx.user_id, match, position, place.club_id)
        await ctx.show_privately(await _ballot(ctx, match, step))
    except Outdated as outdated:
        await ctx.show_privately(Screen([wording.refused(outdated), [vote_button(match_id)]]))
    except UnknownStep:
        raise outdated_button() from None


@route("ask-vote-resign")
async def ask_resign(ctx: Context, match_id: int) -> None:
    match, place = await _here(ctx, match_id)
    await ctx.services.crowds.votes.check_may_vote(
        ctx.user_id, match, match.position, place.club_id
    )
    target = address("ballot", match_id, match.position, PLAY + RESIGN)
    question = _("Vote to resign, in place of a move? It takes two thirds of the regulars.")
    await confirm(ctx, question, yes=Button(_("Vote to resign"), target, Style.danger))


async def _here(ctx: Context, match_id: int, position: int = 0) -> tuple[Match, Place]:
    """With the place where the caller sees it. So a forged button casts no vote."""
    recent = ctx.services.crowds.votes.recent
    with suppress(Refused):
        reading = await recent.get(match_id, position)
        if not reading.seen_from(ctx.channel_id):  # Its thread may have opened just now.
            reading = await recent.read(match_id)
        if place := reading.seen_from(ctx.channel_id):
            return reading.match, place
    raise outdated_button()


def _looks(ctx: Context, match: Match) -> Looks:
    chosen = ctx.preferences
    return Looks(chosen.marks, chosen.projected, proposals.top_in(match, ctx.club_id))


async def _ballot(ctx: Context, match: Match, step: str) -> Screen:
    looks = _looks(ctx, match)
    key = match.id, match.position, match.state, step, looks, spoken()
    if (shared := _steps.get(key)) is None:
        prompt = INTERFACES[match.setup.game].prompt(match.state, step, looks)
        buttons = prompt.buttons(lambda step: address("ballot", match.id, match.position, step))
        shared = _steps[key] = prompt, buttons
    prompt, buttons = shared
    parts: list[Part] = [
        position_text(await ctx.named(match)) if ctx.preferences.text_board else "",
        f"{state_of_the_vote(match, Tally())}\n{prompt.text}",
        await proposals.picture(match, Tally(), prompt.marks),
        *buttons,
    ]
    return Screen(parts, framed=False)


async def _receipt(ctx: Context, cast: Cast) -> str | Screen:
    match = cast.match
    choice = _("Resign") if cast.move == RESIGN else proposals.described(match, cast.move)
    text = "🗳️ " + _("Your vote: {move}").format(move=choice)
    if cast.is_decided:
        text += f"\n{_('That closed the vote.')}"
    elif not rules.shows_proposals(match, ctx.club_id):
        return await _proposals(ctx, match, cast.tally, text)
    elif cast.move == RESIGN:
        text += f"\n{words.resigning(cast.tally)}"
    else:
        text += f"\n-# {_('You can change it until the vote closes.')}"
    return Screen([text, [vote_button(match.id)]]) if ctx.on_private_message else text


async def _proposals(ctx: Context, match: Match, tally: Tally, heading: str = "") -> Screen:
    """For a team, whose proposals are not on the board."""
    lines = [state_of_the_vote(match, tally), *proposals.lines(match, tally)]
    parts: list[Part] = [
        heading,
        "\n".join([*lines, f"-# {words.turnout(tally)}"]),
        await proposals.picture(match, tally, _looks(ctx, match).plain),
        proposals.buttons(match, tally),
        [
            Button(
                _("Another move"), address("ballot", match.id, match.position, ""), Style.primary
            ),
            Button(_("Refresh"), address("vote", match.id), emoji="🔄"),
        ],
    ]
    return Screen(parts, framed=False)
