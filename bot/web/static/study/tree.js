// The variations of a study. A move's first child is the way that its line goes on.

/** @import { Position } from "../board/types.js" */
/** @import { BestLine, Details, Line } from "./types.js" */

export class Branch {
  /** @type {Branch[]} */ children = [];
  /** @type {Details | null} */ details = null;
  /** @type {BestLine[] | null} */ best = null;

  /**
   * @param {Position} position
   * @param {Branch | null} parent
   * @param {string} move For the root, the set-up with its colon.
   */
  constructor(position, parent, move) {
    this.position = position;
    this.parent = parent;
    this.move = move;
  }

  /** @param {Line} line */
  static rootOf({ setup, positions }) {
    return new Branch(/** @type {Position} */ (positions[0]), null, `${setup}:`);
  }

  /** @returns {Branch[]} From the root to here. */
  get path() {
    return [...(this.parent?.path ?? []), this];
  }

  get record() {
    return this.path.map(({ move }) => move).join(" ");
  }

  /** @returns {Branch} */
  get end() {
    return this.children[0]?.end ?? this;
  }

  /** @returns {Branch[]} The main line's first. */
  get leaves() {
    return this.children.length ? this.children.flatMap((child) => child.leaves) : [this];
  }

  get isOnMainLine() {
    return this.path.every((branch) => !branch.parent || branch.parent.children[0] === branch);
  }

  /**
   * @param {string} move
   * @param {Position} position
   */
  grow(move, position) {
    const known = this.children.find((child) => child.move === move);
    if (known) return known;
    const child = new Branch(position, this, move);
    this.children.push(child);
    return child;
  }

  /**
   * @param {Line} line From this root.
   * @returns {Branch} Its end.
   */
  growLine({ moves, positions }) {
    return moves.reduce(
      (branch, move, index) => branch.grow(move, positions[index + 1] ?? branch.position),
      /** @type {Branch} */ (this),
    );
  }

  promote() {
    for (const branch of this.path) {
      const others = branch.parent?.children.filter((child) => child !== branch) ?? [];
      if (branch.parent) branch.parent.children = [branch, ...others];
    }
  }

  cut() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }
}
