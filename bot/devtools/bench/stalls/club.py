"""A club at its largest: a long season, a round robin before its last round, the longest games."""

from dataclasses import dataclass, replace
from itertools import count, islice
from random import Random

from discord import Permissions
from simcord import ChannelHandle, MemberActor

from bot.clocks.controls import CLOCKS
from bot.coach.own_moves import own_plies
from bot.devtools.bench.filler import fill_season
from bot.devtools.bench.midgame import long_record
from bot.devtools.bench.planted import plant, told
from bot.devtools.simulation import simulated_settings
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd
from bot.matches import lobby, results
from bot.matches.limits import MAX_OPEN_MATCHES
from bot.matches.parts.options import First, Options
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from bot.services import Services
from bot.tournaments import entries, pairing, stages
from bot.tournaments.model import Format, Plan, Tournament
from bot.tournaments.store import ATTEND
from engine.record import Record
from engine.registry import KORRIDOR, make_setup

SEASON_PLAYERS = 500
_LONGEST_SETUP = make_setup(KORRIDOR.name, 4)
_ENDED = 12
_VISITORS = 30


@dataclass(frozen=True, slots=True)
class Club:
    channel: ChannelHandle
    regulars: list[MemberActor]
    """They manage it, play much of its season, and are all in the same longest matches."""
    entrants: list[MemberActor]
    visitors: list[MemberActor]
    """They have played nothing, and so have all their allowances left."""
    cookies: dict[int, str]
    record: Record
    """The longest. No running match is like it."""
    ended_id: int
    """A match with that record."""
    running_id: int
    tournament_id: int


async def build(discord: LoopbackDiscord, url: str, season: int, field: int, moves: int) -> Club:
    guild, crowd = discord.env.create_guild(), Crowd(discord)
    channel = guild.create_text_channel("games")
    role = guild.create_role("managers", permissions=Permissions(manage_guild=True))
    users = [discord.env.create_user(f"regular{seat}") for seat in _LONGEST_SETUP.seats]
    regulars = [guild.add_member(user, roles=[role]) for user in users]
    discord.world.make_owner(regulars[0])
    entrants, visitors = crowd.add_people(guild, field), crowd.add_people(guild, _VISITORS)
    services = await Services.open(simulated_settings(url))
    try:
        others = islice(count(10**6), SEASON_PLAYERS - field)
        occasional = [*(person.id for person in entrants), *others]
        await fill_season(services.db, guild.id, [it.id for it in regulars], occasional, season)
        record, other = (long_record(_LONGEST_SETUP, Random(seed), moves) for seed in (1, 2))
        # Each of another length, or all but one would be remembered and not replayed.
        for shorter in reversed(range(_ENDED)):
            ended_id = await _match(services, guild.id, regulars, record, 2 * shorter)
            await services.store.change(
                ended_id, lambda m, now: results.shared_by_those_in(m, MatchEnding.DRAW_AGREED, now)
            )
        await _drill(services, ended_id - 1, regulars[2].id)
        for shorter in range(MAX_OPEN_MATCHES):
            running_id = await _match(services, guild.id, regulars, other, 2 * shorter + 4)
        planned = _round_robin(guild.id, channel.id, regulars[0].id, entrants, services.now())
        tournament = await services.tournaments.store.create(planned, None)
        assert tournament
        await services.db.commit(services.scheduler.releasing(ATTEND, tournament.id))
        cookies = {}
        for person in (*regulars, *entrants[:1], *visitors):
            await services.accounts.of_discord_user(person.id, person.name)
            cookies[person.id] = await services.sign_ins.sign_in(person.id)
    finally:
        await services.close()
    people = regulars, entrants, visitors
    return Club(channel, *people, cookies, record, ended_id, running_id, tournament.id)


async def _drill(services: Services, match_id: int, user_id: int) -> None:
    """Of their last move, which has the longest way to it."""
    match = await services.store.load(match_id)
    report = await plant(services, match.record, {own_plies(match, user_id)[-1]: 0.5})
    await services.insights.on_review(told(user_id, match, report))


async def _match(
    services: Services, club_id: int, people: list[MemberActor], record: Record, shorter: int
) -> int:
    moves = tuple(map(str, record.moves[: max(len(record.moves) - shorter, 2 * len(people))]))
    options = Options(record.setup.game, len(people), first=First.ME, clock=CLOCKS["1d"])
    players = [Player.person(person.id, person.name) for person in people]
    match = lobby.start(lobby.draft(club_id, options, players, services.now()), services.now())
    match = replace(match, moves=moves, position=len(moves)).with_stakes(rated=False)
    return (await services.store.create(match)).id


def _round_robin(
    club_id: int, place_id: int, organiser_id: int, people: list[MemberActor], now: float
) -> Tournament:
    # A slow clock would make it a league, which has no last round.
    plan = Plan(options=Options(KORRIDOR.name, clock=CLOCKS["off"]), format=Format.ROUND_ROBIN)
    tournament = Tournament(
        club_id=club_id, place_id=place_id, plan=plan, organiser_id=organiser_id, created_at=now
    )
    for person in people:
        tournament = entries.join(tournament, person.id, person.name)
    tournament, random = stages.start(tournament, {}, now), Random(1)
    for _round in range(1, tournament.last_round or 0):
        played = tuple(
            table
            if table.ranks
            else replace(table, ranks=random.choice([(1, 2), (2, 1)]), is_called=True)
            for table in pairing.next_round(tournament)
        )
        tournament = replace(tournament, rounds=(*tournament.rounds, played))
    return tournament
