"""Every command and every web call, each with the most that it may be given."""

import asyncio

from simcord.results import InteractionResult

from bot.devtools.bench.stalls.visit import Missed, Visit
from bot.devtools.simulation import interactions
from bot.devtools.simulation.web_client import Socket
from bot.web.common.limits import SOCKETS_PER_ADDRESS
from engine.record import MAX_RECORD_LENGTH
from engine.registry import GAMES, KORRIDOR

GAME = KORRIDOR.name
_ROOM_TO_PLAY = 8


async def make(visit: Visit, onlookers: int) -> None:
    await _tournament(visit)
    await _study_on_the_web(visit)
    await _matches_on_the_web(visit, onlookers)
    await _sharing(visit)
    await _accounts_on_the_web(visit)
    await _lists(visit)
    await _study(visit)
    await _matches(visit)
    await _managing(visit)


def _faulty(visit: Visit) -> str:
    """Its refusal comes only after a search for what the whole of it might have meant."""
    return f"{visit.club.record} {'a1 ' * MAX_RECORD_LENGTH}"[:MAX_RECORD_LENGTH]


async def _tournament(visit: Visit) -> None:
    club, backend = visit.club, visit.env.backend
    number, organiser = club.tournament_id, club.regulars[:1]

    def tables() -> int:
        threads = (it for it in backend.channels.values() if it.parent_id == club.channel.id)
        return sum(bool(backend.messages.get(thread.id)) for thread in threads)

    async with visit.step("a round robin's last round begins"):
        await visit.wait_for(lambda: tables() == len(club.entrants) // 2)
    page = await visit.slash(organiser, "help", "commands")
    everyone = visit.crowd(club.entrants)
    await visit.tap(everyone, page, f"tournament-details:{number}", "tandings")
    await visit.tap(everyone, page, f"tournament-table:{number}", "Table")
    await visit.tap(club.visitors[-2:-1], page, f"tournament-touch:{number}", f"/t/{number}#link=")
    await visit.tap(organiser, page, f"tournament-games:{number}:0", "tournament-game:")
    async with visit.step("a tournament game's result"):
        player = visit.browser(club.entrants[0])
        hall, name = Socket(await player.connect()), f"tournament:{number}"
        await hall.follow(dict.fromkeys([name, f"tournament-boards:{number}", "tournaments"]))
        table = await player.watch(hall.snapshots[name]["yourTable"])
        await _ask(table, "resign", seat=table.view["you"][0])
    await visit.slash(organiser, "tournament", "tournament-join", start="20:00", timezone="Seoul")
    arena = await visit.slash(organiser, "tournament", "tournament-join", format="arena")
    number = int(visit.button(arena, "tournament-join").partition(":")[2])
    player = visit.browser(organiser[0])
    await visit.post(player, "arena", numbered=True, tournament=number, do="join")
    organiser = club.regulars[1:2]  # One person may organise only three.
    ladder = await visit.slash(organiser, "tournament", "ladder-targets", format="ladder")
    await visit.tap(organiser, ladder, join := visit.button(ladder, "tournament-join"), "`1`")
    climber, number = visit.browser(organiser[0]), int(join.partition(":")[2])
    await visit.post(climber, "ladder", numbered=True, tournament=number, do="away")


async def _study_on_the_web(visit: Visit) -> None:
    club, record = visit.club, str(visit.club.record)
    for path in ("line", "position", "editable"):
        await visit.post(visit.browser(), f"analysis/{path}", record=record)
    faulty = _faulty(visit)
    await visit.post(
        visit.browser(), "analysis/line", ", refused", record=faulty, showing="wallgo 2", status=409
    )
    # The guard compares a regular's line with each of their running matches.
    await visit.post(visit.browser(club.regulars[0]), "analysis/best", record=record)
    move = str(club.record.final_state().legal_moves()[0])
    await visit.post(visit.browser(club.regulars[1]), "analysis/why", record=record, move=move)
    for game in GAMES:
        [lesson, *_] = (await visit.post(visit.browser(), "lessons", game=game))["lessons"]
    await visit.post(visit.browser(), "path", game=game)
    await visit.post(visit.browser(), "lessons/move", game=game, lesson=0, move=lesson["example"])
    solvers = map(visit.browser, club.visitors[0:3])
    puzzle = await visit.post(next(solvers), "puzzles/open", game=GAME)
    attempt = {name: puzzle[name] for name in ("id", "day", "line")}
    await visit.post(next(solvers), "puzzles/move", **attempt, move=puzzle["position"]["legal"][0])
    await visit.post(next(solvers), "puzzles/solution", **attempt)
    rusher = visit.browser(club.visitors[0])
    await visit.post(rusher, "puzzles/open", ", rated", game=GAME, rated=True)
    await visit.post(rusher, "rush", game=GAME)
    rush = await visit.post(rusher, "rush/start", game=GAME)
    move = rush["running"]["position"]["legal"][0]
    await visit.post(rusher, "rush/answer", game=GAME, turn=rush["turn"], move=move)


async def _matches_on_the_web(visit: Visit, onlookers: int) -> None:
    club, running = visit.club, visit.club.running_id
    for path in ("games", "profile"):
        await visit.post(visit.browser(club.regulars[2]), path)
    server = str(club.regulars[1].guild.id)
    await visit.post(visit.browser(club.regulars[1]), "leaderboard", club=server, game=GAME)
    key = (await visit.browser(club.regulars[3]).post(f"matches/{running}/key"))["key"]
    for path in ("history", "text", "sequel"):
        await visit.post(visit.browser(), path, match=running, key=key)
    host, asker, seeker = map(visit.browser, club.visitors[3:6])
    record = str(club.record)
    opened = await visit.post(host, "matches", numbered=True, game=GAME, record=record)
    await visit.post(host, "key", match=opened["match"])
    await visit.post(asker, "hint", match=await asker.open(GAME, ai="easy", record=record))
    await visit.post(seeker, "seeks", numbered=True, game=GAME)
    taker = visit.browser(club.visitors[-1])
    await visit.post(taker, "seeks/take", numbered=True, seek=running, status=409)

    pages: list[Socket] = []
    async with visit.step(f"{onlookers} onlookers come"):
        while coming := min(SOCKETS_PER_ADDRESS, onlookers - len(pages)):
            client = visit.browser()
            pages += await asyncio.gather(*(client.watch(running, key=key) for _ in range(coming)))
        seats = [await visit.browser(person).watch(running) for person in club.regulars]
    mover = next(page for page in seats if page.view["position"]["legal"])
    async with visit.step("a move before them"):
        counter = mover.view["counter"]
        await _ask(mover, "move", position=counter, move=mover.view["position"]["legal"][0])
        await visit.wait_for(lambda: all(page.view["counter"] > counter for page in pages))
    async with visit.step("they leave"):
        while pages:
            await asyncio.gather(*(page.raw.close() for page in pages[-SOCKETS_PER_ADDRESS:]))
            del pages[-SOCKETS_PER_ADDRESS:]
    async with visit.step("a takeback"):
        await _ask(mover, "offer", kind="takeback", position=mover.view["counter"])
        [offer] = mover.view["offers"]
        for page in seats:
            if page is not mover:
                await _ask(page, "answer", serial=offer["serial"], agrees=True)
    async with visit.step("pings on a socket"):
        await asyncio.gather(*(mover.ask("ping") for _ in range(2 * visit.burst)))


async def _sharing(visit: Visit) -> None:
    club, record = visit.club, str(visit.club.record)
    player = visit.browser(club.regulars[0])
    await visit.post(player, "shares/find", record=record)
    await visit.post(visit.browser(club.visitors[0]), "shares/make", record=record)
    async with visit.step("a match is shared"):
        code = (await player.post("shares/make", record="", match=club.ended_id))["code"]
    await visit.post(visit.browser(), "shares/open", code=code)
    await visit.post(visit.browser(), "gif", record=record)
    await visit.get("a share's page", f"/s/{code}")
    await visit.get("a share's picture", f"/s/{code}/card.png")
    for path in ("/app.webmanifest", "/worker.js", "/maskable-512.png"):
        await visit.get(path, path)
    player = visit.browser(club.regulars[1])
    await visit.post(player, "shares")
    await visit.post(player, "shares/withdraw", code=code)
    await visit.post(visit.browser(), "release")


async def _accounts_on_the_web(visit: Visit) -> None:
    club = visit.club
    await visit.post(visit.browser(club.regulars[3]), "hello")
    await visit.post(guest := visit.browser(), "guest", name="guest")
    await visit.post(guest, "matches", ", by a guest", numbered=True, game=GAME, ai="easy")
    page = await visit.slash(club.visitors[6:7], "help", "commands")
    answer = await visit.tap(club.visitors[6:7], page, "touch-home", "link=")
    [link] = interactions.links(visit.env, answer.response or answer.followups[0])
    await visit.post(guest, "link", secret=link.partition("link=")[2], agrees=True)
    await visit.post(guest, "devices/link")
    await visit.post(guest, "devices")
    await visit.post(guest, "devices/sign-out", device=None)
    await visit.post(guest, "notices", direct=False)
    # None is on offer here: three need the real Discord, and the last is for `make run`.
    await visit.post(visit.browser(), "discord/leave", status=401)
    await visit.post(visit.browser(), "discord/return", state="", code=None, status=401)
    await visit.post(visit.browser(), "activity", secret="code", status=401)
    await visit.post(visit.browser(), "demo", status=400)
    people = map(visit.browser, club.visitors[7:11])
    await visit.post(next(people), "unblock", block=1)
    for path in ("blocks", "sign-out", "forget"):
        await visit.post(next(people), path)


async def _lists(visit: Visit) -> None:
    crowd = visit.crowd(visit.club.regulars)
    for name, shows in {
        "games": "games:",
        "history": "history:",
        "watch": "Under way",
        "stats": "server-stats",
        "rules": "rules:",
        "settings": "set:",
        "block": "blocked",
        "tutorial": "lesson:",
        "puzzle": "puzzle:",
    }.items():
        page = await visit.slash(crowd, name, shows)
    await visit.tap(crowd, page, f"rated-puzzle:{GAME}:", "give-up:")
    await visit.tap(crowd, page, f"rush:{GAME}", "rush-start:")
    await visit.tap(crowd, page, f"rush-start:{GAME}", "rush-pick:")
    await visit.slash(crowd, "leaderboard", "standings:", game=GAME)
    await visit.tap(crowd, page, f"path:{GAME}", "any-level:")
    await visit.tap(crowd, page, "server-stats", "")
    await visit.tap(crowd, page, "history:1000000", "history:")
    await visit.tap(crowd, page, f"leaderboard:{GAME}:1000000", "standings:")


async def _study(visit: Visit) -> None:
    club, record = visit.club, str(visit.club.record)
    crowd, one, ended = visit.crowd(club.regulars), club.regulars[:1], club.ended_id
    page = await visit.slash(crowd, "replay", "view-at:", match=str(ended))
    at_the_end = f"view:m{ended}::{len(club.record.moves)}"
    await visit.tap(crowd, page, f"{at_the_end}:replay:0:", "view-at:")
    await visit.tap(one, page, f"post-replay:{ended}", ".gif")
    page = await visit.slash(one, "review", "accuracy", match=str(ended))
    browser = visit.browser(one[0])
    review = await visit.post(browser, "review", match=ended)
    slip = {"review": review["review"], "ply": review["mistakes"][0]["ply"]}
    await visit.tap(crowd, page, f"view:m{ended}::{slip['ply'] + 1}:mistake:0:", ":find:")
    await visit.post(browser, "game", match=ended)
    await visit.post(browser, "review", ", of a record", record=record)
    task = await visit.post(browser, "review/mistake", **slip)
    await visit.post(browser, "review/guess", **slip, move=task["position"]["legal"][0])
    await visit.post(browser, "review/answer", **slip)
    await _drills(visit, page)
    await visit.slash(crowd, "review", "accuracy", record=record)
    await visit.slash(crowd, "analyse", "That record stops", record=_faulty(visit))
    page = await visit.slash(crowd, "analyse", ":why:", record=record)
    move = club.record.final_state().legal_moves()[0]
    await visit.tap(crowd, page, f"{at_the_end}:why:0:{move}", "Play it")


async def _drills(visit: Visit, page: InteractionResult) -> None:
    one = visit.club.regulars[2:3]
    browser = visit.browser(one[0])
    [first, *_] = (await visit.post(browser, "drills"))["drills"]
    name = f"{first['match']}:{first['ply']}"
    for target, shows in {"drills": "drill-choose", f"drill:{name}:": "drill-answer:"}.items():
        await visit.tap(visit.crowd(one), page, target, shows)
    await visit.tap(visit.crowd(visit.club.regulars), page, "insights:", "own-stats")
    async with visit.step("a drill"):
        visit.calls |= {f"drills/{path}" for path in ("open", "guess", "answer", "drop")}
        drill = {"match": first["match"], "ply": first["ply"]}
        opened = await browser.post("drills/open", **drill, anyway=True)
        await browser.post("drills/guess", **drill, move=opened["case"]["position"]["legal"][0])
        await browser.post("drills/answer", **drill)
        await browser.post("drills/drop", **drill, dropped=True)


async def _matches(visit: Visit) -> None:
    # Or the game would reach its limit of moves before it could be resigned.
    club, begun = visit.club, visit.club.record.until(-_ROOM_TO_PLAY)
    record, move = {"from": str(begun)}, str(begun.final_state().legal_moves()[0])
    one, crowd = club.visitors[11:12], visit.crowd(club.visitors[12:])
    await visit.slash(one, GAME, "pick:", ai="easy", first="me", **record)
    await visit.slash(one, "hint", "hint-play:")
    await visit.slash(one, "board", "pick:")
    await visit.slash(one, "record", "korridor 4:")
    await visit.slash(one, "move", "You played", move=move)
    await visit.slash(one, "resign", "You resigned")
    await visit.slash(crowd, GAME, "join:", **record)
    for game in GAMES.keys() - {GAME}:
        await visit.slash(crowd, game, "pick:", ai="easy", first="me")
    page = await visit.slash(one, "help", "commands")
    await visit.tap(crowd, page, "open-games:0", "open-games:")
    await visit.slash(crowd, "play", "")
    await visit.slash(crowd, "accept", "invitation", code="1-KMPQWXYZ")


async def _managing(visit: Visit) -> None:
    manager, leaver = visit.club.regulars[:1], visit.club.regulars[1:2]
    page = await visit.slash(manager, "manage", "ask-season")
    await visit.tap(manager, page, "status", "alert-me:")
    await visit.tap(manager, page, "manage-matches", "ask-void")
    # Every rating of the season follows from its first match.
    await visit.tap(manager, page, "void:1", "is void")
    await visit.tap(manager, page, f"reset:{visit.club.regulars[2].id}", "Done")
    await visit.tap(manager, page, "ask-season", "start-season:")
    await visit.tap(manager, page, "start-season:2", "has begun")
    page = await visit.slash(leaver, "forget", "Yes, forget me")
    await visit.tap(leaver, page, "forget", "Done")


async def _ask(page: Socket, do: str, **fields: object) -> None:
    if refusal := await page.ask(do, **fields):
        raise Missed(f"{do} was refused: {refusal}")
