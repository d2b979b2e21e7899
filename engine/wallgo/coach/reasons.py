"""The sentences that can speak for a Wall Go move."""

from engine.coach.reasons import ReasonKind


class WallGoReason(ReasonKind):
    CLAIMS = "From {square} you reach the {count} marked squares before anyone else."
    HAS_ROOM = "From {square} a pawn can walk to {count} squares, and no square offers more."
    CROWDS = "It crowds {seat}, who is now first to {after} squares instead of {before}."

    SEALS = "It shuts the last door, and seals the {count} marked squares as your territory."
    BREAKS_IN = "It breaks into {seat}'s territory and reopens {count} squares."
    TRAPS_ON_ONE = "It shuts {seat}'s pawn on {square} into a single square."
    TRAPS = "It shuts {seat}'s pawn on {square} into just {count} squares."
    DOOR_GAINS = (
        "It shuts the door between {one} and {other}, "
        "so your projected territory grows from {before} to {after}."
    )
    DOOR_DENIES = (
        "It shuts the door between {one} and {other}, "
        "so {seat}'s projected territory shrinks from {before} to {after}."
    )
    RACE_GAINS = (
        "It wins the race to what is marked, "
        "and on balance your projected territory grows from {before} to {after}."
    )
    RACE_DENIES = (
        "{seat} is no longer first to what is marked, "
        "and on balance their projected territory shrinks from {before} to {after}."
    )

    THREATENS_SEAL = "It threatens {threat}, which would seal {count} squares for you."
    THREATENS_TRAP = "It threatens {threat}, which would shut in {seat}'s pawn on {square}."
    THREATENS_GAIN = "It threatens {threat}, which would gain {count} squares on {seat}."
    STOPS_SEAL = "It stops {threat}, with which {seat} would have sealed {count} squares."
    STOPS_TRAP = "It stops {threat}, with which {seat} would have shut in your pawn on {square}."
    STOPS_HEM = (
        "It stops {threat}, with which {seat} would have left your pawn on {square} no way out."
    )
    STOPS_GAIN = "It spoils {threat}, with which {seat} would have gained {count} squares on you."

    DETOUR = "It sends {seat} the long way round to {square}: {after} steps instead of {before}."
    CRAMPS = "It takes away the {count} marked squares, to which {seat} could have walked."
    FREES = "It gives your pawns room: they can walk to {after} squares instead of {before}."
    BREAKS_OUT = (
        "It brings the pawn from {square} into the open: "
        "it can walk to {after} squares instead of {before}."
    )
    WAITS = "It waits inside your own territory, and costs you no square."
    KEEPS_BREAKER = "You have no ordinary move, and passing keeps your breaker."
    LINE_GAINS = (
        "In the lines shown, it leaves you better off in territory than {instead}: +{count}."
    )
    BETTER_ANSWERED = (
        "After {instead}, {seat} would answer {answer}. "
        "No answer to this move leaves you as badly off in territory."
    )
