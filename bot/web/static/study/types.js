// What the server sends for study: bot/web/coach/evidence.py, and the files beside it.

/** @import { Looks, Position } from "../board/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { Stepper } from "./stepper.js" */
/** @import { Branch } from "./tree.js" */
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
 * What is known of a game besides its moves.
 * @typedef {object} Story
 * @property {string} title
 * @property {boolean} [isLoose] It is only the first of the lines in the address.
 * @property {string[]} [names]
 * @property {string} [headline] Empty for a position.
 * @property {string} [ending]
 * @property {number[]} [winners]
 * @property {number[]} [you] The seats that this browser played.
 * @property {string} [match]
 * @property {string | null} [key] From a link that lets its holder see that match.
 * @property {string} [code] A share's.
 * @property {boolean} [yours] Whether this browser made that share.
 */
/** @typedef {Line & Story} Game */

/** @typedef {"replay" | "review" | "analysis"} PageName */
/**
 * One of the viewer's pages.
 * @typedef {object} Page
 * @property {() => {position: Position, looks?: Looks, above: Child, below: Child, mode?: string}} scene
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 * @property {(wasPlayed: boolean) => void} [moved]
 * @property {(move: string) => void} [play]
 * @property {Stepper | null} [stepper] It takes the steps, while there is one.
 * @property {Branch | null} [shown] The position on its board, if that is not the viewer's.
 */

/** @typedef {{seat: number, name: string, accuracy: number | null, plies?: number[], you?: boolean}} Judged */
/** @typedef {{ply: number, seat: number, grade: string, name: string, words: string}} Mistake */
/**
 * @typedef {object} Report
 * @property {string} review
 * @property {number} progress 1 once it is whole.
 * @property {number[][]} chances After each move. Empty where they are not known, or withheld.
 * @property {(number | null)[]} accuracy
 * @property {Mistake[]} mistakes
 * @property {Judged[]} [partners] Where pairs played.
 * @property {string} busy Why it takes longer than usual.
 */
/** @typedef {{seat: number, played: string, task: Worded, position: Position, punishment: Reason}} Case */
/** @typedef {{good: boolean, words: Worded, reason: Reason | null}} Verdict */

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
 * @property {string} question To ask first, where seeing the solution would cost the day or rating.
 * @property {{change: string, skill: string, themes: [string, string][]} | null} rated
 * @property {Position} position
 */

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {boolean} done
 * @property {string} closing After the rules, and after the last lesson.
 * @property {Record<string, string>} corrections Of tempting moves.
 * @property {string} title
 * @property {string} intro
 * @property {string} task
 * @property {string} correction
 * @property {string} praise
 * @property {string} example
 * @property {Position} position
 */

export {};
