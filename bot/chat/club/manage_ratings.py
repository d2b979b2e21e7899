"""From the managers' screen: voiding a match, and resetting or barring a player."""

from bot.accounts.id_ranges import is_former
from bot.chat.club import leaderboard_text
from bot.chat.club.manage import show_home
from bot.chat.club.managers import ask_first, back, is_id, manager, person
from bot.chat.common import wording
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.dialogs import ask_for_text
from bot.chat.common.layout import (
    MOST_CHOICES,
    Among,
    Button,
    Chooser,
    Menu,
    Part,
    Screen,
    Style,
    address,
)
from bot.chat.common.routes import route
from bot.chat.matches.past_matches import match_number
from bot.chat.matches.screens import scorecard
from bot.i18n import _
from bot.matches.model import Match
from bot.matches.names import with_display_names

_LONGEST_PASTE = 200


@route("manage-matches")
async def choose_match(ctx: Context) -> None:
    menu = await _match_menu(ctx, None)
    text = _("Choose one of the latest rated matches, or give any match's number.")
    by_number = Button(_("By number"), address("ask-match-number"))
    await ctx.show_privately(
        Screen([f"### {_('Void a match')}\n{text}", menu, [by_number, back()]])
    )


@route("ask-match-number")
async def ask_match_number(ctx: Context) -> None:
    manager(ctx)
    title, label = _("Void a match"), _("The number on its board")
    await ask_for_text(ctx, "ask-void", title, label, custom_id="match", max_length=_LONGEST_PASTE)


@route("ask-void")
async def ask_void(ctx: Context) -> None:
    guild_id, number = manager(ctx).club_id, match_number("".join(ctx.chosen) or ctx.typed)
    if number is None:
        raise Denied(_("Give the number of a match, such as `12`."))
    match = await ctx.services.managing.voidable(guild_id, number)
    match = await ctx.named(match)
    assert match.result
    await ask_first(
        ctx,
        _("Void {match}?").format(match=wording.title(match)),
        ", ".join(wording.seated_name(match, seat) for seat in match.setup.seats)
        + f"\n{scorecard.headline(match, match.result)}"
        + f"\n-# {wording.timestamp(match.ended_at or 0, 'f')}",
        _(
            "It will count in no rating and no win-loss figure, and the ratings of its season "
            "are worked out again without it. This cannot be undone."
        ),
        yes=Button(_("Void it"), address("void", match.id), Style.danger),
    )


@route("void")
async def void(ctx: Context, match_id: int) -> None:
    await ctx.services.managing.void(manager(ctx), match_id)
    await show_home(ctx, _("Match #{number} is void.").format(number=match_id))


@route("manage-players")
async def choose_player(ctx: Context) -> None:
    barred = await ctx.services.managing.barred(manager(ctx).club_id)
    names = [*map(person, barred[:MOST_CHOICES]), *(["…"] if barred[MOST_CHOICES:] else [])]
    former = await ctx.services.managing.former_champions(manager(ctx).club_id)
    labels = {str(id_): f"{person(id_)} · {wording.game_title(g)}" for id_, g in former.items()}
    parts: list[Part] = [
        f"### {_('Reset or bar')}",
        Chooser(address("manage-player"), _("Choose a member"), Among.MEMBERS),
        Menu(address("manage-former"), _("A champion who has been forgotten"), labels)
        if labels
        else "",
        _("Barred from rated play: {players}").format(players=", ".join(names)) if barred else "",
        [back()],
    ]
    await ctx.show_privately(Screen(parts))


@route("manage-former")
async def choose_former(ctx: Context) -> None:
    user = "".join(ctx.chosen[:1])
    is_barred = await ctx.services.managing.is_barred(
        manager(ctx).club_id, await _to_bar(ctx, user)
    )
    await ask_bar(ctx, user, int(not is_barred))


@route("manage-player")
async def show_player(ctx: Context) -> None:
    guild_id, user_id = manager(ctx).club_id, _user_id("".join(ctx.chosen[:1]))
    is_barred = await ctx.services.managing.is_barred(guild_id, user_id)
    can_reset = await ctx.services.managing.can_reset(guild_id, user_id)
    rungs = await ctx.services.standings.of_user(user_id, guild_id)
    lines = [leaderboard_text.line(rung, wording.game_title(rung.game)) for rung in rungs]
    if is_barred:
        lines = [_("Barred from rated play: {players}").format(players=person(user_id))]
    bar = _("Lift the bar") if is_barred else _("Bar")
    parts: list[Part] = [
        f"### {person(user_id)}",
        "\n".join(lines) or _("That player has no rating in this season."),
        await _match_menu(ctx, user_id),
        [
            Button(_("Reset"), address("ask-reset", user_id), disabled=not can_reset),
            Button(bar, address("ask-bar", user_id, int(not is_barred))),
            back(),
        ],
    ]
    await ctx.show_privately(Screen(parts))


@route("ask-reset")
async def ask_reset(ctx: Context, user: str) -> None:
    manager(ctx)
    await ask_first(
        ctx,
        _("Reset the ratings of {player}?").format(player=person(_user_id(user))),
        _(
            "They start this season again as a newcomer, in both games. Their opponents' "
            "ratings stay as they are. This cannot be undone."
        ),
        yes=Button(_("Reset"), address("reset", user), Style.danger),
    )


@route("reset")
async def reset(ctx: Context, user: str) -> None:
    await ctx.services.managing.reset(manager(ctx), _user_id(user))
    await show_home(ctx, _("Done."))


@route("ask-bar")
async def ask_bar(ctx: Context, user: str, barred: int) -> None:
    user_id = await _to_bar(ctx, user)
    player, target = person(user_id), address("bar", user, barred)
    if barred:
        question = _("Bar {player} from rated play?")
        about = _(
            "They can still play, but their matches here are unrated, running ones too, and "
            "this server's leaderboards leave them out."
        )
        if is_former(user_id):
            about = _(
                "Last season's table will leave them out, and the title goes to the next player."
            )
        yes = Button(_("Bar"), target, Style.danger)
    else:
        question = _("Let {player} back into rated play?")
        about = _("They return to the leaderboards with the ratings that they had.")
        yes = Button(_("Lift the bar"), target, Style.success)
    await ask_first(ctx, question.format(player=player), about, yes=yes)


@route("bar")
async def bar(ctx: Context, user: str, barred: int) -> None:
    await ctx.services.managing.bar(manager(ctx), await _to_bar(ctx, user), bool(barred))
    await show_home(ctx, _("Done."))


async def _to_bar(ctx: Context, text: str) -> int:
    club_id = manager(ctx).club_id
    if not is_id(text) and text in map(str, await ctx.services.managing.former_champions(club_id)):
        return int(text)
    return _user_id(text)


def _user_id(text: str) -> int:
    if not is_id(text):
        raise outdated_button()
    return int(text)


async def _match_menu(ctx: Context, user_id: int | None) -> Part:
    services = ctx.services
    found = await services.managing.rated_matches(manager(ctx).club_id, user_id, MOST_CHOICES)
    labels = {str(m.id): _label(await with_display_names(services.preferences, m)) for m in found}
    return Menu(address("ask-void"), _("Void a match"), labels) if labels else ""


def _label(match: Match) -> str:
    winners = match.result.winners if match.result and not match.result.is_draw else ()
    names = (
        "🏆 " * (seat in winners) + wording.plain_name(player)
        for seat, player in enumerate(match.players, 1)
    )
    return f"{wording.title(match)}: {' · '.join(names)}"
