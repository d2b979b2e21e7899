// What the server sends: bot/web/coach/drills.py and insights.py.

/**
 * @typedef {object} Drill
 * @property {number} match
 * @property {number} ply
 * @property {string} title
 * @property {string} origin
 * @property {string} solves
 * @property {"open" | "learned" | "dropped"} status
 * @property {number} dueAt
 * @property {string | null} when Until it is due.
 * @property {string} outlook
 */

/** @typedef {{counts: [string, number][], due: number, outlook: string}} Pile */

/**
 * @typedef {object} Figures
 * @property {string} game
 * @property {string} title
 * @property {string} basis
 * @property {[number, number]} progress The games reviewed, and how many it takes.
 * @property {number | null} accuracy
 * @property {number[]} accuracies
 * @property {string} trend
 * @property {{name: string, accuracy: number, isWeakest: boolean}[]} phases
 * @property {string} weakness
 * @property {{theme: string, name: string, misses: string}[]} themes
 */

/** @typedef {{pile: Pile, games: Figures[]}} Insights */

export {};
