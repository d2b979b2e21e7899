// Reading the names of squares, walls and moves. What is legal, only the server knows.

/** @import { Point, Position } from "./types.js" */

/** @type {Record<string, Point>} */
export const SIDES = { n: [0, 1], e: [1, 0], s: [0, -1], w: [-1, 0] };

/**
 * @param {string} name A square, or anything that is named after one.
 * @returns {Point}
 */
export function placeOf(name) {
  return [name.charCodeAt(0) - 97, Number(name[1]) - 1];
}

/** @param {Point} place */
export function squareAt([file, rank]) {
  return String.fromCharCode(97 + Math.round(file)) + (Math.round(rank) + 1);
}

/**
 * A wall is named from the square below it or to its left.
 * @param {string} square
 * @param {string} side
 */
export function wallBeside(square, side) {
  const [file, rank] = placeOf(square);
  if (side === "s") return `${squareAt([file, rank - 1])}n`;
  return side === "w" ? `${squareAt([file - 1, rank])}e` : square + side;
}

/**
 * @param {string} wall As in `b2n`, or a fence as in `e3h`.
 * @returns {{middle: Point, horizontal: boolean}}
 */
export function lineOf(wall) {
  const [file, rank] = placeOf(wall);
  const kind = wall[2];
  return {
    middle: [file + (kind === "n" ? 0 : 0.5), rank + (kind === "e" ? 0 : 0.5)],
    horizontal: kind === "n" || kind === "h",
  };
}

/**
 * The sides of single squares that a wall or a fence closes.
 * @param {string} wall
 */
export function edgesOf(wall) {
  const [file, rank] = placeOf(wall);
  if (wall[2] === "h") return [0, 1].map((step) => `${squareAt([file + step, rank])}n`);
  if (wall[2] === "v") return [0, 1].map((step) => `${squareAt([file, rank + step])}e`);
  return [wall];
}

/**
 * What a move does to the board.
 * @param {string} move
 * @param {string | null} [pawn] Where the mover stands, in a game with one pawn each.
 * @returns {{from: string | null, to: string | null, wall: string | null, broken: string | null}}
 */
export function partsOf(move, pawn = null) {
  const nothing = { from: null, to: null, wall: null, broken: null };
  if (move === "pass") return nothing;
  if (move.length === 2) return { ...nothing, from: pawn, to: move };
  if (move.length === 3) return { ...nothing, wall: move };
  const to = move.slice(2, 4);
  const wall = wallBeside(to, move.charAt(4));
  return { from: move.slice(0, 2), to, wall, broken: move.slice(6) || null };
}

/**
 * @param {Position} position
 * @param {string} move By the seat to move.
 */
export function partsIn(position, move) {
  const own = position.goals && position.pawns[(position.turn ?? 1) - 1];
  return partsOf(move, own?.[0]);
}

/**
 * The pieces after a legal move, to show until the server's own position arrives.
 * @param {Position} position
 * @param {string} move
 * @returns {Position}
 */
export function after(position, move) {
  const seat = position.turn ?? 1;
  const { from, to, wall, broken } = partsIn(position, move);
  /** @param {string[]} own */
  const moved = (own) => (to ? [...own.filter((square) => square !== from), to] : own);
  const walls = position.walls.filter(([name]) => name !== broken);
  return {
    ...position,
    ply: position.ply + 1,
    legal: [],
    pawns: position.pawns.map((own, index) => (index + 1 === seat ? moved(own) : own)),
    walls: wall ? [...walls, [wall, seat]] : walls,
    stock: position.stock?.map((left, index) => left - Number(!!wall && index + 1 === seat)),
    last: { move, seat, words: "", path: [] },
  };
}
