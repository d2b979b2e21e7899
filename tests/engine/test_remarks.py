"""Titles, tags and remarks around a record: no move is skipped, and none is made up."""

from random import Random

import pytest

from engine.errors import RefusalError
from engine.record import MAX_RECORD_LENGTH, read_any_game, read_record
from engine.registry import GAMES, all_setups, make_setup
from tests.engine.games import random_game

OPENING = "korridor 2: e2 e8 d2 d8"
WALLGO = "wallgo show 2: c5 e3 d4 d2 f6f5s"


@pytest.mark.parametrize(
    "text",
    [
        "1. e2 e8 2. d2 d8 (Quoridor)",
        "e2 e8 d2 d8 #korridor #club",
        "1. e2 e8 2. d2 d8 - Quoridor, round 3",
        "e2 e8\nd2 d8\n\nkorridor 2:",
        "Korridor #3\nK2 ~ 7\nkorridor 2: e2 e8 https://example.com/a,d2,d8 ★",
        "Our Quoridor match: 1. e2 e8 2. d2 d8",
        "Quoridor final 2031 1. e2 e8 2. d2 d8",
        "Quoridor night, 20:30\n3 March\n1. e2 e8 2. d2 d8",
        "R2, Ann v Bo (1-0)\nWall Go club\nkorridor 2: e2 e8 d2 d8",
        "쿼리도 결승\n1. e2 e8\n2. d2 d8\n수고하셨습니다",
        "Quoridor\nNo,White,Black\n1,e2,e8\n2,d2,d8\n3.",
        "Quoridor\n| 1 | e2 | e8 |\n| 2 | d2 | d8 |",
        'Quoridor: ["e2", "e8", "d2", "d8"]',
        "korridor 2: 1. e2 e8; then 2. d2 d8",
        "korridor 2: e2 e8 (the usual) d2 [sidestep] d8 // who is better?",
        "korridor 2: 1. e2 e8 - as always. 2. d2 d8! What now? 🙂",
        "korridor 2:\nOpening:\n1. e2 e8\nMiddle game:\n2. d2 d8\nAnn resigns, 0-1",
        "korridor 2: 1. e2 0:02 e8 (0:05) 2. d2 d8 resigns",
        "see https://example.com/e3 <@12> `korridor 2: e2 e8 d2 d8` what went wrong?",
        "korridor 2: e2 e8\rd2 d8\r% saved on Friday\r\x1a",
        "korridor 2: 1. e2 e8 2. d2 {or he3, v, d4} (2. e3 (2. f2) e7) d8",
    ],
)
def test_what_stands_around_the_moves_changes_nothing(text):
    assert str(read_record(text)) == OPENING


@pytest.mark.parametrize(
    ("text", "default", "record"),
    [
        ("1. c5 e3 2. d4 d2 3. f6f5s ~ Wall Go", None, WALLGO),
        ("Wall Go\nPlacing\n1. c5 e3 2. d4 d2\nWalking\n1. f6-f5 S 28-21", None, WALLGO),
        ("Wall Go (free rules, 3 players)\n1. a1", None, "wallgo free 3: a1"),
        ("1. e2 b5 (4-player Quoridor)", None, "korridor 4: e2 b5"),
        ("1. a1 (Wall Go)", ("wallgo", 3, "free"), "wallgo free 3 breaker: a1"),
        ("1. e2 (Quoridor)", ("wallgo",), "korridor 2: e2"),
        ('[Players "3"] [Breaker "on"] Wall Go: a1', None, "wallgo show 3 breaker: a1"),
        ("pawns e4 / e6: e5 (Quoridor)", None, "korridor 2 pawns e4 / e6: e5"),
        ("```korridor pawns e4 / e6``` who wins?", None, "korridor 2 pawns e4 / e6:"),
        ("Feel free to look\nwallgo show 2: a1", None, "wallgo show 2: a1"),
    ],
)
def test_the_set_up_may_stand_anywhere(text, default, record):
    assert str(read_record(text, default and make_setup(*default))) == record


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("korridor 2: e2 e8\nI should have played e3", "^move 3, e3: this stands in a remark"),
        ("korridor 2: e2 e8 ; better is 2. e3", "^move 3, e3: this stands in a remark"),
        ("korridor 2: e2 e8\n# e3", "^move 3, e3: this stands in a remark"),
        ("wallgo show 2 blitz\nd5", "'blitz' is not part of a Wall Go set-up"),
        ("korridor 2: e2 e8 (e3)", "^move 3, e3.*: this stands in a remark"),
        ("korridor 2: 1. e2 e8 (2. e3 e7)", "^move 3, e3: this stands in a remark"),
        ("korridor 2: e2 e8\nBetter:\ne3", "^move 3, e3: this stands in a remark"),
        ("why e3?\n```korridor 2: e2 e8```", "^move 1, e3.*: this stands in a remark"),
        ("korridor 2: e2 e8\ne3 was my plan", "^move 4, was: this is not a move"),
        ("korridor 2: e2 e8 e3 horizontl", "^move 4, horizontl: this is not a move"),
        ("korridor 2: e2 e8 e3 (wall)", "^move 4, wall.*: this is not a move"),
        ("korridor 2: e2 e8 e3 (horizontal, to block)", "^move 4, horizontal: this is not"),
        ("korridor 2: e2 e8 e3 (가로)", "^move 4, 가로.*: this is not a move"),
        ("korridor 2: a1h ~~a3h~~ a5h", "^move 2, ~~a3h~~: this is not a move"),
        ("korridor 2:\na1h\naah\na5h", "^move 2, aah: this is not a move"),
        ("korridor 2:\na1h\nа3h\na5h", "^move 2, а3h: write a pawn move"),
        ("korridor 2:\na1h\n3ah\na5h", "^move 2, 3ah: write a pawn move"),
        ("korridor 2: a1h 33 a5h", "^move 2, 33: this number does not follow"),
        ("korridor 2: 1. a1h a3h 5. a5h", "^move 3, 5.: this number does not follow"),
        ("Quoridor, the key fence: c3h\n1. a1h a3h 2. a5h", "this number does not follow"),
        ("korridor 2: 1. a1h a3h 1-0\n1. a5h", "this number does not follow"),
        ("korridor 2: a1h a3h 1-0\na5h", "^move 3, 1-0: more moves follow this result"),
        ("korridor 2: e2 e8 (1... d9", "^move 3, .*this is not a move"),
        ("a1h\nkorridor 2: a3h", "more than one record"),
        ("korridor 2: {e2, e8}", "no moves in this text"),
        ("I love Quoridor", "no moves in this text"),
        ('[Game "Quoridor"] [Moves "a1h a3h"] a5h', "the tag 'moves' holds moves"),
        ("wallgo fre: a1", "'fre' is not part of a Wall Go set-up"),
        ("wallgo 3 no breaker: a1", "'no' is not part of a Wall Go set-up"),
        ('[Variant "Wall Go without breaker"] a1', "'without' is not part"),
        ("Free rules tonight\nWall Go\n1. a1", "'free' leaves the set-up in doubt"),
        ("Wall Go 3, Ann and Bo\n1. a1", "'Wall Go 3' leaves the set-up in doubt"),
        ("Wall Go\n1. a1\nWe were three players", "'three players' leaves the set-up in doubt"),
        ("Wall Go or Quoridor?\n1. e2", "'quoridor' leaves the set-up in doubt"),
        ("korridor 2 pawns e4 / e6:\nturn 2", "'turn 2' does not belong there"),
        ("korridor 2: e8 e2 e7 e3x e6", "^move 4, e3x: write a pawn move"),
        (
            "korridor 2: d1 d9 e1 e9 d1 d9 e1 e9 e2",
            "^move 9, e2: the game was already drawn by repetition at move 8, which is our house",
        ),
    ],
)
def test_what_could_lose_or_make_up_a_move_is_refused_with_the_word(text, message):
    with pytest.raises(RefusalError, match=message):
        read_record(text)


@pytest.mark.parametrize(
    ("text", "showing", "record"),
    [
        ("1. e2 e8 2. d2 d8", "wallgo", OPENING),
        ("c5 e3 d4 d2 f6f5s", "korridor", WALLGO),
        ("e2", "wallgo", "wallgo show 2: e2"),
        ("e2", "korridor", "korridor 2: e2"),
    ],
)
def test_a_bare_list_is_of_the_game_in_which_it_can_be_played(text, showing, record):
    assert str(read_any_game(text, make_setup(showing))) == record


@pytest.mark.parametrize(
    ("text", "message"),
    [("e2 e8 e3 e5", "^move 4, e5: your pawn cannot reach"), ("e8 e2 e7", "starts them on e9")],
)
def test_a_bare_list_is_refused_as_the_game_that_it_comes_nearest_to(text, message):
    with pytest.raises(RefusalError, match=message):
        read_any_game(text, make_setup("wallgo"))


TITLES = ["Friday's final", "Ann v Bo, 2031-03-04", "**Round 12**", "決勝戦", '[Event "Cup: A1"]']
REMARKS = [
    " {why not MOVE?} ",
    " (what a move) ",
    " [0:07] ",
    "!? ",
    " ; a long think\n",
    " - ¡qué jugada!\n",
    "\nNow it gets hard.\n",
    " # 好棋\n",
]
TRAPS = [
    " better was MOVE ",
    "\nBetter: MOVE\n",
    "\nMOVE would have won\n",
    " (MOVE) ",
    " (or MOVE) ",
    "; then why not MOVE\n",
    " hmm ",
    "\nWhat now? MOVE?\n",
    " ~~MOVE~~ ",
]


def dressed(record, rng, remarks):
    """The record as someone might post it. MOVE is one that could be played, but was not."""
    setup, players = record.setup, record.setup.players
    each = rng.choice([0, 1, players])
    moves = ""
    for ply, (state, move) in enumerate(zip(record.states(), record.moves, strict=False)):
        moves += f"{ply // each + 1}. " if each and ply % each == 0 else ""
        moves += str(move)
        if rng.random() < 0.15:
            other = rng.choice(state.play(move).legal_moves() or [move])
            moves += rng.choice(remarks).replace("MOVE", str(other))
        else:
            moves += rng.choice([" ", ", ", "\n"])
    terms = str(setup).partition(" ")[2]
    name = rng.choice([GAMES[setup.game].title, *GAMES[setup.game].aliases])
    form = rng.choice(
        [
            f"{setup}: {moves}",
            f"{name} {terms}\n{moves}",
            f"{moves} ({name}, {terms})",
            f"```\n{moves}\n```\n#{name} {terms}",
            f'[Variant "{name} {terms}"]\n{moves} 1-0',
        ]
    )
    above, below = rng.sample(TITLES, 2)
    return "\n".join([above] * rng.randrange(2) + [form] + [below] * rng.randrange(2))


def some_games(rng, count):
    for _ in range(count):
        yield random_game(rng.choice(all_setups()), 0).until(rng.randint(1, 16))


def test_any_game_with_titles_tags_and_remarks_is_that_game():
    rng = Random(1)
    for record in some_games(rng, 300):
        text = dressed(record, rng, REMARKS)
        assert read_record(text) == record, text


def test_with_remarks_that_speak_of_moves_it_is_that_game_or_a_refusal():
    rng, read = Random(2), 0
    for record in some_games(rng, 300):
        text = dressed(record, rng, REMARKS * 2 + TRAPS)
        try:
            assert read_record(text) == record, text
        except RefusalError:
            continue
        read += 1
    assert 150 < read < 300


def test_a_move_with_a_slip_of_the_finger_is_never_passed_over():
    rng = Random(3)
    for record in some_games(rng, 600):
        moves = list(map(str, record.moves))
        slip, at = rng.randrange(len(moves)), rng.randrange(2)
        moves[slip] = moves[slip][:at] + rng.choice(["", *"aqz0е"]) + moves[slip][at + 1 :]
        text = rng.choice([" ", "\n", "; "]).join([f"{record.setup}:", *moves])
        try:
            assert len(read_record(text).moves) == len(moves), text
        except RefusalError:
            continue


@pytest.mark.parametrize("piece", ["(", "1", " ", "a", '[a "', "{", "`", "korridor ", "v,", "ﷺ"])
def test_the_longest_text_of_one_piece_is_refused(piece):
    with pytest.raises(RefusalError):
        read_record(
            ("e3q " + piece * MAX_RECORD_LENGTH)[:MAX_RECORD_LENGTH], make_setup("korridor")
        )
