// Where things lie in the drawing. Its origin is the middle of the board, and a square is 100 wide.

/** @import { Point, Position } from "./types.js" */
import { lineOf, placeOf, squareAt } from "./notation.js";

export const PITCH = 100;
export const RIM = 9;
export const GOAL_BAND = 12;

export class Geometry {
  /**
   * @param {Position} position
   * @param {number} turns Quarter turns anticlockwise.
   */
  constructor(position, turns) {
    this.size = position.size;
    this.turns = turns % 4;
    /** From the middle to the edge of the squares. */
    this.half = (position.size * PITCH) / 2;
    /** From the middle to the edge of the drawing. */
    this.reach = this.half + RIM + (position.goals ? GOAL_BAND : 0);
  }

  get viewBox() {
    return `${-this.reach} ${-this.reach} ${2 * this.reach} ${2 * this.reach}`;
  }

  /** All the squares, in reading order as they are shown. */
  get squares() {
    return Array.from({ length: this.size ** 2 }, (_, index) => {
      const [column, row] = [index % this.size, Math.floor(index / this.size)];
      return squareAt(
        this.place([(column + 0.5) * PITCH - this.half, (row + 0.5) * PITCH - this.half]),
      );
    });
  }

  /**
   * A step in files and ranks, as a step to the right and down.
   * @param {Point} step
   */
  heading([files, ranks]) {
    return turned([files, -ranks], this.turns);
  }

  /**
   * The reverse of `heading`.
   * @param {Point} heading
   * @returns {Point}
   */
  step(heading) {
    const [right, down] = turned(heading, 4 - this.turns);
    return [right, -down];
  }

  /**
   * @param {Point} place In files and ranks.
   * @returns {Point}
   */
  point([file, rank]) {
    const middle = (this.size - 1) / 2;
    return this.heading([(file - middle) * PITCH, (rank - middle) * PITCH]);
  }

  /**
   * The reverse of `point`.
   * @param {Point} point
   * @returns {Point}
   */
  place(point) {
    const [files, ranks] = this.step(point);
    const middle = (this.size - 1) / 2;
    return [files / PITCH + middle, ranks / PITCH + middle];
  }

  /** @param {string} square */
  centre(square) {
    return this.point(placeOf(square));
  }

  /** @param {string} wall */
  line(wall) {
    const { middle, horizontal } = lineOf(wall);
    return { at: this.point(middle), flat: horizontal !== (this.turns % 2 === 1) };
  }
}

/**
 * The quarter turns that put a seat's own side at the bottom. Wall Go has no sides.
 * @param {Position} position
 * @param {number} seat
 */
export function turnsFor(position, seat) {
  return "nesw".indexOf(position.goals?.[seat - 1] ?? "n");
}

/**
 * @param {Point} place
 * @param {number} size
 * @param {number} [margin] How far off the squares still counts.
 */
export function isOnBoard(place, size, margin = 0) {
  return place.every((along) => along >= -0.5 - margin && along < size - 0.5 + margin);
}

/**
 * @param {Point} point
 * @param {number} turns
 * @returns {Point}
 */
function turned([right, down], turns) {
  return turns ? turned([down, -right], turns - 1) : [right, down];
}
