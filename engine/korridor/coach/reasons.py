"""The sentences that can speak for a Korridor move."""

from engine.coach.reasons import ReasonKind


class KorridorReason(ReasonKind):
    STOPS_WIN = "It stops {seat} from winning at once with {threat}."
    TURNS_RACE = (
        "It turns the race: {seat} now needs {after} steps instead of {before}, "
        "and you need only {own}."
    )
    DELAYS = "It sends {seat} the long way round: {after} steps instead of {before}."
    PREPARES = (
        "It prepares {threat}, which would then stretch {seat}'s path "
        "from {before} to {after} steps."
    )
    FORBIDS = (
        "It leaves {seat} unable to use {threat}, which would have stretched your path "
        "from {before} to {after} steps."
    )
    BLUNTS = (
        "It takes the sting out of {threat}, with which {seat} would have stretched your path "
        "from {before} to {after} steps."
    )
    AVOIDS = (
        "After {instead}, {seat} would answer {answer} and leave you {count} steps to go. "
        "Now no single fence makes it more than {most}."
    )
    CLEAR_RUN = (
        "No fence can lengthen your path now, and yours is the shorter: "
        "{own} against {other} steps."
    )
    UNOPPOSED = (
        "Nobody has a fence left to stop you, and your path is the shorter: "
        "{own} against {other} steps."
    )
    JUMPS = "It jumps past {seat} and brings you two steps nearer to your goal."
    DENIES_JUMP = "After {instead}, {seat} would jump over you to {answer}. Now there is no jump."
    THREATENS_WIN = "It threatens to win with {threat}."
    SAVES_FENCES = "It gains a step and saves your fences: none of them would gain more just now."
    FENCE_CAN_WAIT = (
        "It gains a step and keeps {threat} in hand, which would stretch {seat}'s path "
        "from {before} to {after} steps."
    )
    RUNS = "You have no fences left, so every step counts, and this is a shortest way home."
    KEEPS_LEAD = "It gains a step, and your path is the shorter: {own} against {other} steps."
    ADVANCES = "It gains a step along the shortest way home, and spends no fence."
    NARROWS = "It leaves {seat} fewer shortest ways home: {after} instead of {before}."
    LINE_GAINS = "In the lines shown, it leaves you better off in steps than {instead}: +{count}."
    BETTER_ANSWERED = (
        "After {instead}, {seat} would answer {answer}. "
        "No answer to this move leaves you as badly off in the race."
    )
