// What the server sends for study: bot/web/coach/evidence.py, and api/analysis.py, puzzles.py, lessons.py.

/** @import { Looks, Position } from "../board/types.js" */
/** @import { Worded } from "../texts.js" */

/** @typedef {{position: Position, caption: Worded, looks: Looks}} Frame */
/** @typedef {{words: Worded, frames: Frame[]}} Reason */

/** @typedef {{setup: string, terms: string[], moves: string[], positions: Position[]}} Line */
/** @typedef {{moves: string[], words: string, chances: number[]}} BestLine */
/** @typedef {{position: Position, winners: number[], end: string}} Details */
/**
 * @typedef {object} Editable
 * @property {string | null} rules
 * @property {string[]} switches
 * @property {number} handicap
 * @property {Position} position
 * @property {number[]} used
 */

/**
 * @typedef {object} Attempt
 * @property {string} id
 * @property {number} day
 * @property {string[]} line
 * @property {string} name
 * @property {string[]} terms
 * @property {string} title
 * @property {string} note
 * @property {number} solver
 * @property {boolean} atStake Whether seeing the solution would cost the day.
 * @property {Position} position
 */

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} intro
 * @property {string} task
 * @property {string} correction
 * @property {string} praise
 * @property {string} example
 * @property {Position} position
 */

export {};
