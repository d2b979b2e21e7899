// The board's types. It knows positions and moves, and nothing of matches or of the server.

/**
 * As bot/web/common/positions.py writes it. Lists go by seat; squares, walls and moves are in notation.
 * @typedef {object} Position
 * @property {string} game
 * @property {number} size
 * @property {number} ply
 * @property {number | null} turn
 * @property {string[][]} pawns
 * @property {[string, number][]} walls Each with its builder, or 0.
 * @property {number[]} scores
 * @property {string[]} standings
 * @property {{move: string, seat: number, words: string, path: string[]} | null} last
 * @property {string[]} legal Empty where the board is only to be looked at.
 * @property {string[][][]} [territories]
 * @property {string[][]} [projected]
 * @property {boolean[] | null} [breakers] Who still has theirs, in a game with breakers.
 * @property {string[]} [goals] The side that each seat heads for.
 * @property {number[]} [stock]
 * @property {Record<string, string[]>} [refused] The fences that may not stand, by the reason.
 */

/**
 * How to show a position.
 * @typedef {object} Looks
 * @property {number} [turns] Quarter turns anticlockwise.
 * @property {boolean} [projected]
 * @property {boolean} [coordinates]
 * @property {boolean} [confirmMoves]
 * @property {boolean} [confirmFences]
 * @property {string | null} [advice] A move to point out.
 * @property {boolean} [isWrong] That move is a mistake, and no advice.
 * @property {{squares: string[], path: string[]}} [marks] What a reason speaks of.
 * @property {(geometry: import("./geometry.js").Geometry) => import("../dom.js").Child} [overlay] Drawn over the pieces.
 * @property {number[]} [winners] The seats to crown.
 * @property {boolean} [isAhead] The position's turn is still to come, so a move is a premove.
 * @property {{move: string, cancel: () => void} | null} [premove]
 * @property {string} [status] What stands in place of the prompt when there is no move to make.
 */

/** @typedef {[number, number]} Point File and rank from 0, or a place in the drawing. */

/**
 * A half-made move, as a picker wants it drawn.
 * @typedef {object} Draft
 * @property {string} prompt
 * @property {boolean} [warning]
 * @property {Control[]} controls
 * @property {string[]} [movable] Pawns that can be picked up.
 * @property {string | null} [selected]
 * @property {string[]} [targets]
 * @property {boolean} [faint] The targets are most of the board.
 * @property {string | null} [over] The target under a dragged pawn.
 * @property {{from: string | null, to: string} | null} [walk]
 * @property {{from: string, at: Point} | null} [carried]
 * @property {Slot[]} [slots]
 * @property {{wall: string, legal: boolean, faint?: boolean} | null} [wall]
 * @property {string | null} [broken]
 * @property {boolean} [stock] Whether a fence can be taken.
 */

/**
 * A wall line that can be tapped.
 * @typedef {object} Slot
 * @property {string} wall
 * @property {"build" | "break" | "handle"} kind
 * @property {string} label
 * @property {Point} [side] From the pawn, which its touch area keeps clear of.
 * @property {() => void} act
 */

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {import("../icons.js").IconName} [icon]
 * @property {"cancel" | "confirm" | "other"} role
 * @property {boolean} [disabled]
 * @property {() => void} act
 */

/**
 * Turns taps and drags into one of a position's legal moves. Points are in files and ranks.
 * @typedef {object} Picker
 * @property {() => Draft} draft
 * @property {(square: string, at: Point | null, mouse: boolean) => boolean} tap False if idle.
 * @property {(at: Point) => boolean} grab Whether something is there to drag.
 * @property {(at: Point) => void} drag
 * @property {(at: Point | null) => void} drop Null when the drag was broken off.
 * @property {() => void} cancel
 * @property {(at: Point) => boolean} [hold] Whether a long press picked something up.
 * @property {(at: Point | null) => boolean} [hover] Whether the draft changed.
 * @property {(horizontal: boolean, at: Point, dragged: boolean) => void} [take] A fence from stock.
 * @property {(step: Point) => boolean} [nudge] Whether an arrow key moved something.
 * @property {() => void} [rotate]
 * @property {(position: Position) => void} [follow] Goes on in the same seat's next position.
 * @property {() => unknown[]} [choices] The half-made move, as JSON.
 * @property {(choices: any[]) => void} [resume] Takes those up again, in the same position.
 */

export {};
