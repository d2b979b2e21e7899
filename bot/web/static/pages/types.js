// What the server sends: bot/web/matches/views.py, catalogue.py and api/.

/** @import { Position } from "../board/types.js" */

/**
 * @typedef {object} Me
 * @property {string} mark It stands for the account.
 * @property {string} name
 * @property {boolean} guest
 * @property {string | null} language
 * @property {boolean} notices Whether they have asked for direct messages.
 * @property {boolean | null} reachable Whether those arrive. Null until one has been tried.
 * @property {number} drillsDue
 */

/**
 * @typedef {object} Hello
 * @property {Me | null} me
 * @property {boolean} guests
 * @property {string | null} address
 * @property {string | null} activity The application's id, where the Activity is set up.
 * @property {Record<string, string>} backups By language: how soon they forget someone.
 * @property {boolean} demo
 * @property {Game[]} games
 * @property {[string, string][]} levels
 * @property {Record<string, [string, string][]>} engines The host's, by the set-up that they play.
 * @property {[string, string][]} phrases
 */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {number[]} players
 * @property {[string, string][]} rules
 * @property {{word: string, label: string, usual: number[]}[]} switches
 * @property {[string, string][]} handicaps
 * @property {{share: number, words: string}} path How much of it is done, and what is next.
 * @property {string} evenLevel The AI that gives this player an even game.
 * @property {[string, string][]} clocks
 * @property {Position} sample
 */

/**
 * @typedef {object} Options
 * @property {string | null} rules
 * @property {Record<string, boolean>} switches One that is left out follows the number of players.
 * @property {string} clock
 * @property {string} first
 * @property {string} [handicap] A number, or `auto`. It is "0" if left out.
 * @property {"pair" | "crowd" | null} [side]
 */

/**
 * @typedef {object} Member One of a pair, or whoever has a seat alone.
 * @property {number} chair
 * @property {string} name
 * @property {boolean} ai
 * @property {boolean} person
 * @property {boolean} out
 * @property {boolean} up Their seat's next turn is theirs.
 * @property {boolean} present
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string} colour
 * @property {boolean} ai
 * @property {boolean} playing
 * @property {boolean} out They resigned, or ran out of time.
 * @property {boolean} allied
 * @property {boolean} invited
 * @property {number} team In a lobby for pairs, 1 or 2.
 * @property {Member[]} members
 * @property {boolean} present
 * @property {string[]} notes
 * @property {number | null} seconds
 */

/**
 * @typedef {object} Result
 * @property {string} headline
 * @property {string} ending
 * @property {number[]} winners
 * @property {number[]} ranks
 * @property {string[]} standings
 * @property {string[]} ratings
 * @property {string[]} notes
 * @property {string} evening The button for a rematch with another handicap, if there is one.
 * @property {string | null} nextLevel
 * @property {string | null} path The game whose map it leads to, after a game against the AI.
 */

/**
 * @typedef {object} Common
 * @property {number} id
 * @property {number} revision
 * @property {"lobby" | "playing" | "finished" | "closed"} status
 * @property {string} game
 * @property {string} title
 * @property {string[]} terms
 * @property {number[]} you The seats that this browser plays, its own first.
 * @property {number[]} chairs The same for the members of those seats.
 * @property {Player[]} players
 * @property {number | null} sequel
 * @property {number | null} tournament
 * @property {Result | null} result
 */

/**
 * @typedef {object} LobbyFacts
 * @property {number} capacity
 * @property {string[]} teams Their names, in a lobby for pairs.
 * @property {boolean} host
 * @property {boolean} open Whether a link seats people.
 * @property {boolean} startable
 * @property {[string, string][]} engines Those that could take a seat.
 * @property {string} note
 * @property {Invitation | null} invitation
 * @property {boolean} fixed A record has set the rules.
 * @property {"waiting" | "confirm" | "met" | null} seek
 */

/**
 * @typedef {object} PlayFacts
 * @property {number} counter Never names two positions, so a move that carries it is played once.
 * @property {boolean} crowd Whether one plays.
 * @property {Position} position
 * @property {Pick<Position, "turn" | "legal" | "refused"> | null} ahead What may be a premove.
 * @property {number} takenBackAt The counter after the latest takeback.
 * @property {string} setup
 * @property {string[]} moves
 * @property {number[]} movers
 * @property {boolean} slow
 * @property {string | null} busy Why the AI takes longer than usual.
 * @property {number | null} ticking
 * @property {string} stopped Why the mover's clock is stopped, or what is amiss with an AI.
 * @property {{serial: number, kind: string, words: string, asksYou: boolean, yours: boolean}[]} offers
 * @property {string[]} answers
 * @property {string[]} notes
 * @property {{seat: number, words: string, at: number}[]} said
 * @property {string[]} may
 * @property {string} restartCost What a restart would cost, as a sentence, if anything.
 * @property {string} resigning The question to ask first, with what it would cost.
 * @property {string[]} unrating The offers that would make the match unrated.
 */

/** @typedef {{headline: string, terms: string[], rules: string[]}} Invitation */
/** @typedef {Common & {lobby: LobbyFacts & Options}} LobbyView */
/** @typedef {Common & PlayFacts} PlayView */
/** @typedef {LobbyView | PlayView} MatchView */

/**
 * @typedef {object} Summary
 * @property {number} id
 * @property {string} title
 * @property {Common["status"]} status
 * @property {string[]} names The other players'.
 * @property {number} seat
 * @property {boolean} yourTurn
 * @property {"turn" | "rematch" | "challenge" | "found" | null} call What it waits for you to do.
 * @property {boolean} seeking
 * @property {boolean} slow Its opponents are not expected to answer at once.
 * @property {number | null} deadline
 * @property {number | null} endedAt
 * @property {string | null} outcome
 * @property {Position} position
 */

export {};
