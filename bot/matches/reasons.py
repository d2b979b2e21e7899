"""Why the match service refuses a request."""

from enum import Enum

from bot.i18n import N_


class Reason(Enum):
    NO_SUCH_MATCH = N_("There is no such match.")
    IN_A_LIVE_GAME = N_("{player} is in another live game. This one can start when that has ended.")
    TOO_MANY_MATCHES = N_(
        "{player} has {limit} open matches, which is the limit. "
        "`/games` lists them: finish or leave one first."
    )
    NOT_CHALLENGED = N_("Only the person who was challenged can accept.")
    SEATED_ALREADY = N_("You have a seat here already.")
    NO_FREE_SEAT = N_("Every seat is taken.")
    NOT_SEATED = N_("You have no seat here.")
    NO_AI_TO_REMOVE = N_("There is no AI to remove.")
    ALLIANCE_OF_ONE = N_("An alliance needs at least two AI seats.")
    RULES_FIXED = N_("The pasted record fixes the rules of this match.")
    SEATS_EMPTY = N_("Some seats are still empty. Wait for players to join, or add an AI.")
    STARTED_ALREADY = N_("This match has started already.")
    INVITATION_EXPIRED = N_("This invitation has expired. Start a new one with a slash command.")
    INVITATION_CLOSED = N_("This invitation is closed.")
    NOT_HOST = N_("Only the host can do that.")
    NOT_STARTED = N_("This match has not started yet.")
    OVER = N_("This match is over.")
    ONLY_WATCHING = N_("You are watching this match, so only its players can do that.")
    OUT_OF_THE_MATCH = N_("You are out of this match: an AI plays your seat.")
    MOVED_ON = N_("The game has moved on since then, so nothing was played.")
    TOO_LATE = N_("Your time was up, so that came too late.")
    NOTHING_TO_CLAIM = N_("Only a player who has waited too long for a lost board can do that.")
    NOT_TOLD = N_("Your opponent could not be told how to go on, so there is no win to claim.")
    NOT_YOUR_TURN = N_("It is not your turn.")
    PARTNERS_TURN = N_("It is the turn of your partner, {player}. Your side’s next move is yours.")
    OUT_OF_THE_PAIR = N_("Your partner plays on without you. To come back, choose “Rejoin”.")
    NO_PARTNER = N_("You have no partner who could play on alone.")
    PARTNER_NOT_AWAY = N_(
        "You can go on alone once your partner has lost their board, or has used half the time "
        "for a move. Without a clock, that takes ten minutes."
    )
    REJOIN_AFTER_NEXT_MOVE = N_("You can rejoin after the next move.")
    PAIRS_NEED_TWO_SEATS = N_("Pairs play two against two, in the game for two.")
    SIDES_UNEVEN = N_("Each side needs two players. Someone has to change sides.")
    TOO_MANY_SEATED = N_("That game has too few seats for everyone here.")
    BOARD_MOVED = N_("This board has moved further down.")
    BROUGHT_DOWN_ALREADY = N_("The board was brought down once this turn already.")
    TOO_LATE_TO_ABORT = N_("A match can be aborted only before everyone has moved once.")
    NOTHING_TO_TAKE_BACK = N_("You have no move to take back.")
    AI_AGREES_NO_DRAW = N_("The AI plays on: a draw is agreed between people.")
    SOMEONE_LEFT = N_("A match that someone has left cannot be restarted.")
    NOBODY_IDLE = N_(
        "A seat can go to the AI in an untimed match of three or four, "
        "once its player has been idle for ten minutes."
    )
    CANNOT_UNRATE_ALONE = N_("One player alone cannot make a rated match unrated.")
    SEQUEL_STARTED = N_("The next match has started already.")
    PLAYER_GONE = N_("A player of this match is gone. Start a new one with a slash command.")
    ASKED_ALREADY = N_("You have asked already. The others have yet to answer.")
    ASK_AFTER_NEXT_MOVE = N_("You can ask for that again after the next move.")
    TAKEN_BACK_ALREADY = N_("A move was taken back already. Open More again to take back another.")
    OFFER_GONE = N_("That offer no longer stands.")
    NOT_ASKED = N_("This offer is not waiting for your answer.")
    NOT_ALLOWED_HERE = N_("This kind of match does not allow that.")
    TOO_EARLY_TO_DRAW = N_("A draw can be offered once everyone has moved.")
    MOVE_TOO_LONG = N_("A move has at most {limit} characters.")
    MODERATOR_HAS_A_STAKE = N_("Another moderator has to end a rated match that you play in.")
    CROWD_NEEDS_A_SERVER = N_("A crowd needs a channel in a server that has this bot.")
    CROWD_HAS_ONE_OPPONENT = N_("A crowd plays one person, one other crowd, or only the AI.")
    NO_CLOCK_FOR_A_CROWD = N_("A crowd needs a plain time for each move, such as `90s` or `1h`.")
    NO_SUCH_CLOCK = N_("This game is not played with that clock.")
    NO_SUCH_HANDICAP = N_("A handicap in this game is a whole number from 1 to {most}, or `auto`.")
    NO_RATING_FOR_AUTO = N_(
        "{player} has no practice rating in this game, so give the handicap as a number "
        "from 1 to {most}."
    )
    NO_RATING_FOR_A_SIDE = N_(
        "A pair or a crowd has no practice rating, so give the handicap as a number "
        "from 1 to {most}."
    )
    CHALLENGED_ONESELF = N_("You cannot challenge yourself. To practise, use the option `ai`.")
    NO_SEAT_FOR_THE_AI = N_("You and your opponent fill both seats, so there is none for the AI.")
    TOO_MANY_AI_GAMES = N_(
        "You can start {limit} games against the AI in an hour. Try again in a minute."
    )
    TOO_MANY_CHALLENGES = N_("You can send {limit} challenges in an hour. Try again in a minute.")
    ENGINE_REMOVED = N_("The host no longer offers {player}.")
    ENGINE_DOES_NOT_PLAY = N_("{player} does not play `{setup}`.")
    RECORD_OF_ANOTHER_GAME = N_("That record is of another game. Use `/{game}` for it.")
    OPTION_AGAINST_RECORD = N_(
        "The option `{option}` disagrees with the record, which says `{setup}`."
    )
    RECORD_IS_OVER = N_("That game is over. Leave out its last moves to play on from earlier.")
    TOO_LATE_TO_BE_HERE = N_("It is too late to score in this game.")
    A_SEEK = N_("This is a seek, and not a lobby. `/play` finds you an opponent.")
    NO_SUCH_PHRASE = N_("There is no such phrase.")
    SAID_ENOUGH = N_("You can send two phrases a turn.")
    BLOCKED = N_("You cannot play with this person.")
    NOT_A_CODE = N_("That is not an invitation. One looks like `12-KMPQWXYZ`.")
    NO_SUCH_INVITATION = N_("There is no such invitation. Ask your friend to send it again.")
