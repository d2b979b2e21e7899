"""What a tournament says in messages of their own, since an edit is seen by nobody who is away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.boards.model import Board
from bot.chat.common import wording
from bot.chat.common.layout import in_rows
from bot.chat.tournaments import screens, standings_page, words
from bot.i18n import _
from bot.matches.model import Match
from bot.tournaments import bracket, entries, standings
from bot.tournaments.model import (
    UNPLACED,
    Announcement,
    AnnouncementKind,
    Attendance,
    Entrant,
    Format,
    Table,
    Tournament,
)

_MENTIONS_IN_A_MESSAGE = 50
"""With more, a message would near its 2,000 characters."""
_ROOM_FOR_NAMES = 400


class Message(NamedTuple):
    text: str
    pinged: Sequence[int | None] = ()


def messages(tournament: Tournament, announcement: Announcement) -> Iterator[Message]:
    """None for an announcement that events have overtaken."""
    title = _linked_title(tournament)
    match announcement.kind:
        case AnnouncementKind.STARTS_SOON if not tournament.rounds and tournament.ended_at is None:
            when = wording.timestamp(tournament.plan.starts_at or 0)
            text = _("{tournament} starts {when}.").format(tournament=title, when=when)
            yield from _pinging(f"⏰ {text}", "{players}", tournament.present)
        case AnnouncementKind.ROUND if (
            announcement.round == len(tournament.rounds) and not tournament.ended_at
        ):
            yield from _round(tournament, title)
        case AnnouncementKind.PAUSED if tournament.paused_until:
            yield Message(f"{title}\n{screens.paused(tournament.paused_until)}")
        case AnnouncementKind.CORRECTED:
            yield from _correction(tournament, announcement, title)
        case AnnouncementKind.FINISHED:
            yield Message(podium(tournament))
        case AnnouncementKind.CALLED_OFF if tournament.present:
            yield Message(
                f"{title}\n{screens.status(tournament)}{_going_on(*tournament.live_tables)}"
            )


def call(tournament: Tournament, table: Table, match: Match, board: Board) -> Message:
    users = [match.player(seat).user_id for seat in match.seats.people]
    text = _("{players}, your game is ready: {board}").format(
        players=" ".join(f"<@{user_id}>" for user_id in users),
        board=wording.linked_title(match, board),
    )
    if table.is_replay:
        text += "\n" + _("This is a replay. If it is drawn, the higher seed goes through.")
    facts = [words.round_name(tournament, len(tournament.rounds)), words.table_name(table)]
    facts.append(_linked_title(tournament))
    return Message(f"{text}\n-# {' · '.join(facts)}", users)


def _round(tournament: Tournament, title: str) -> Iterator[Message]:
    name = words.round_name(tournament, len(tournament.rounds))
    lines = [f"🔔 **{name}** · {title}"]
    if absent := _newly_absent(tournament):
        lines.append(
            _("Left out for not showing up: {players}. Press Join to come back.").format(
                players=words.listed(map(words.name, absent), _ROOM_FOR_NAMES)
            )
        )
    resting = [
        tournament.by_number[number]
        for table in tournament.tables
        if table.is_bye or (table.is_forfeit and table.match_id is None)
        for number in table.seats
        if tournament.by_number[number].is_in
    ]
    yield from _pinging("\n".join(lines), _("No game this round for {players}."), resting)


def _newly_absent(tournament: Tournament) -> list[Entrant]:
    if not entries.takes_entries(tournament, returning=True):
        return []
    missed = [
        tournament.by_number[number]
        for tables in tournament.rounds[-2:-1]
        for table in tables
        for number in table.seats
        if table.match_id and table.rank_of(number) == UNPLACED
    ]
    return [entrant for entrant in missed if entrant.presence is Attendance.ABSENT]


def _correction(
    tournament: Tournament, announcement: Announcement, title: str
) -> Iterator[Message]:
    table = tournament.table(announcement.round, announcement.table)
    if table and table.ranks:
        names = [words.name(tournament.by_number[number]) for number in table.seats]
        text = _("The organiser has set a result: {result}")
        facts = [words.round_name(tournament, announcement.round), words.table_name(table), title]
        result = words.result(names, table.ranks)
        yield Message(f"✏️ {text.format(result=result)}{_going_on(table)}\n-# {' · '.join(facts)}")


def _going_on(*tables: Table) -> str:
    """Or their players would walk away, and lose on time."""
    return f"\n{_(words.RATED_GAMES_GO_ON)}" if any(table.is_live for table in tables) else ""


def podium(tournament: Tournament) -> str:
    winners = standings.winners(tournament)
    lines = [f"### {screens.victory(tournament)}"]
    if tournament.plan.format is not Format.KNOCKOUT:
        points = standings.points(tournament)
        for number, medal in list(standings_page.medalists(tournament).items())[:3]:
            player, score = tournament.by_number[number], words.score(tournament, points[number])
            lines.append(f"{words.MEDALS[medal]} {words.name(player)} · {score}")
    elif winners and bracket.is_final(tournament.tables):
        finalists = standings.standings(tournament)[: min(3, len(tournament.tables[0].seats))]
        for emoji, row in zip(words.MEDALS, finalists, strict=False):
            if standings.has_played(tournament, row.entrant):
                lines.append(f"{emoji} {words.name(row.entrant)}")
    return "\n".join([*lines, f"-# {_linked_title(tournament)}"])


def _linked_title(tournament: Tournament) -> str:
    return f"[{words.title(tournament)}]({words.link(tournament)})"


def _pinging(heading: str, text: str, entrants: Sequence[Entrant]) -> Iterator[Message]:
    if not entrants:
        yield Message(heading)
    for some in in_rows(entrants, _MENTIONS_IN_A_MESSAGE):
        users = [entrant.user_id for entrant in some]
        players = " ".join(f"<@{user_id}>" for user_id in users)
        yield Message(f"{heading}\n{text.format(players=players)}", users)
